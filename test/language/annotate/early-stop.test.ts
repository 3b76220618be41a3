import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { Reader } from "../../../lib/language/annotate/reader.ts";
import { leaderOf } from "../../../lib/language/annotate/score/scorer.ts";
import { loadStarterModel } from "../../../lib/language/model/load.ts";
import { parseNotes } from "../../../lib/learning/training/starter/training-notes.ts";

const PATH = "test/fixtures/held-apart-notes.txt";

it("stops early only where the whole decision would give the same answer", () => {
  const [early, whole] = [new Reader(loadStarterModel()), new Reader(loadStarterModel())];
  whole.decider.stopsEarly = false;
  const stopped = parseNotes(readFileSync(PATH, "utf8"), PATH).flatMap(({ text }) => {
    const full = whole.read(text);
    return early
      .read(text)
      .map(({ chances }, n) => [chances, full[n].chances])
      .filter(([one, other]) => Math.max(...one) > 0.98 && one[0] !== other[0]);
  });
  const changed = stopped.filter(([one, other]) => leaderOf(one) !== leaderOf(other));
  expect(stopped.length).toBeGreaterThan(200);
  expect(changed.length / stopped.length).toBeLessThan(0.002);
});
