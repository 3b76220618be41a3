import { expect, it } from "vitest";
import { loadModel } from "../../../lib/language/model/load.ts";
import { stringAt } from "../../../lib/language/model/string-table.ts";
import { hashText, lookUp, unpackTable } from "../../../lib/language/text/int-table.ts";
import { appendWords } from "../../../lib/learning/training/new-words.ts";

it("gives new words the next ids, and leaves every known word its own", async () => {
  const model = await loadModel();
  const { vocabulary, words } = appendWords(model, ["zqpä", "the", "qzv", "qzv"]);
  const size = model.idf.length;
  expect(["qzv", "zqpä"].map((word) => lookUp(vocabulary, hashText(word)))).toEqual([size, size + 1]);
  expect([size, size + 1].map((id) => stringAt(words, id))).toEqual(["qzv", "zqpä"]);
  expect([...unpackTable(model.vocabulary)].filter(([key, id]) => lookUp(vocabulary, key) !== id)).toEqual([]);
});
