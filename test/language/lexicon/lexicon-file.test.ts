import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { packageFile } from "../../../lib/io/package-root.ts";
import { findKey } from "../../../lib/language/lexicon/form-trie.ts";
import { groupByKey, PLAIN_WORD } from "../../../lib/language/lexicon/lexicon.ts";
import { formatLexicon, readLexicon } from "../../../lib/language/lexicon/lexicon-file.ts";
import { wordingKey } from "../../../lib/language/lexicon/wording.ts";
import { loadModel } from "../../../lib/language/model/load.ts";
import { readFormRecord } from "../../../lib/language/model/model.ts";
import { readSenseTables } from "../../../lib/learning/training/starter/senses.ts";
import { scratchFolder } from "../../support/scratch-folder.ts";

const path = packageFile("models/lexicon.tsv");
const entries = await readLexicon(path);

it("writes the lexicon back as it was read", () =>
  expect(formatLexicon(entries) === readFileSync(path, "utf8")).toBe(true));

it("gives every sense a source and one wording, with no remark or alternative in it", () => {
  const isClean = ({ expansion }) => expansion === PLAIN_WORD || !/ \(|;|[a-z]{3} ?\/ ?[a-z]{3}/.test(expansion);
  const unsound = entries.filter((entry) => !isClean(entry) || entry.sources.length === 0);
  expect(unsound.map(({ expansion }) => expansion)).toEqual([]);
});

it("is the lexicon that the starter model was built from", async () => {
  const model = await loadModel();
  const stated = (await readSenseTables("models")).senses.filter(({ cui }) => cui);
  const cuis = new Map(stated.map(({ wording, cui }) => [wordingKey(wording), cui === "-" ? undefined : cui]));
  const cuiOf = ({ expansion, cui }) => (cuis.has(wordingKey(expansion)) ? cuis.get(wordingKey(expansion)) : cui);
  const summary = (senses, cui) => senses.map((sense) => `${sense.expansion} ${cui(sense)}`).join();
  const stale = [...groupByKey(entries)].filter(([key, senses]) => {
    const form = findKey(model, key);
    return form < 0 || summary(readFormRecord(model, form).senses, ({ cui }) => cui) !== summary(senses, cuiOf);
  });
  expect(stale.map(([key]) => key)).toEqual([]);
});

it("names a row whose variants are of different forms", async () => {
  const file = join(scratchFolder(), "lexicon.tsv");
  writeFileSync(file, "written\tprior\texpansion\nRA; PE\t1; 1\troom air\n");
  await expect(readLexicon(file)).rejects.toThrow(/lexicon\.tsv: the row "RA; PE"/);
});
