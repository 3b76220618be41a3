import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, it } from "vitest";
import { packageFile } from "../../../../lib/io/package-root.ts";
import { createAnnotator } from "../../../../lib/language/annotate/annotator.ts";
import { parseModel } from "../../../../lib/language/model/model-file.ts";
import { buildStarterModel } from "../../../../lib/learning/training/starter/build.ts";
import { readRecipe } from "../../../../lib/learning/training/starter/recipe.ts";
import { scratchFolder } from "../../../support/scratch-folder.ts";

const TOPICS = {
  "quiet zone": "library reading whisper silence study desk shelves books".split(" "),
  "quick zoom": "camera lens focus photo shutter picture tripod flash".split(" "),
};
const sense = (expansion) => ({
  key: "qz",
  priors: new Map([["QZ", 50]]),
  expansion,
  phrases: [expansion],
  contexts: [],
  tags: [],
  sources: [],
});

function writeCorpus(folder) {
  const filler = (n) => `${String.fromCharCode(97 + (n % 20), 97 + (Math.floor(n / 20) % 20))}oo`;
  const documents = Array.from({ length: 1500 }, (_, n) => {
    const [longForm, words] = Object.entries(TOPICS)[n % 2];
    const text =
      n % 17 < 2
        ? `The ${words[n % 8]} ${words[(n >> 3) % 8]} ${longForm} and ${words[(n >> 1) % 8]} ${filler(n * 7)}.`
        : [1, 3, 7, 11, 13].map((step) => filler(n * step + (n >> 4))).join(" ");
    return JSON.stringify({ id: String(n), text });
  });
  writeFileSync(join(folder, "tiny.jsonl.gz"), gzipSync(documents.join("\n")));
}

const recipe = {
  ...(await readRecipe(packageFile("models/recipe.json"))),
  sources: [{ name: "tiny", tier: "A", weight: 1, style: "prose" }],
  lexicon: Object.keys(TOPICS).map(sense),
  labels: [],
  notes: [],
  senseTables: { senses: [], conceptNames: [] },
  concepts: [],
};

it("learns senses from long forms alone, and gives the same bytes each time", async () => {
  const folder = scratchFolder();
  writeCorpus(folder);
  const progress = [];
  const bytes = await buildStarterModel(recipe, [folder], (share) => progress.push(share));
  const annotator = createAnnotator(parseModel(bytes, "tiny"));
  expect(annotator.annotate("Whisper in the library QZ.")[0].expansion).toBe("quiet zone");
  expect(annotator.annotate("A camera lens with QZ.")[0].expansion).toBe("quick zoom");
  expect(progress.at(-1)).toBe(1);
  expect(bytes.equals(await buildStarterModel(recipe, [folder], () => {}))).toBe(true);
}, 60_000);

it("names a source that the corpus folder lacks", async () => {
  await expect(buildStarterModel(recipe, [scratchFolder()], () => {})).rejects.toThrow(
    /tiny\.jsonl\.gz: the recipe names this source/,
  );
});
