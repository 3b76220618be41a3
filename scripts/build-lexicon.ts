// Brings models/lexicon.tsv and concepts.tsv up to date with the public tables. Rows whose source includes "model" are kept as they
// are written; their credit and any missing CUI are filled in. All other rows are made afresh.
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { groupByKey, type LexiconEntry } from "../lib/language/lexicon/lexicon.ts";
import { formatLexicon } from "../lib/language/lexicon/lexicon-file.ts";
import { wordingKey } from "../lib/language/lexicon/wording.ts";
import { readDataTable } from "../lib/language/text/data-table.ts";
import { isPlain } from "../lib/learning/training/draft-lexicon.ts";
import { openCorpus } from "../lib/learning/training/starter/corpus.ts";
import { readRecipe } from "../lib/learning/training/starter/recipe.ts";
import { checkSenses } from "./lexicon/check-senses.ts";
import { Concepts } from "./lexicon/concepts.ts";
import { formatCorpusTerms } from "./lexicon/corpus-terms.ts";
import { readInventories, readTerms } from "./lexicon/inventories.ts";
import { inventorySightings, mergeSightings, mineDefinitions } from "./lexicon/unreviewed.ts";

const MODEL_LABELLED = "model";

const [inventoryFolder, ...corpusFolders] = process.argv.slice(2);
if (corpusFolders.length === 0) {
  console.error("usage: npm run build:lexicon -- INVENTORY_FOLDER CORPUS_FOLDER...");
  process.exit(2);
}
const recipe = await readRecipe("models/recipe.json");
const inventories = readInventories(inventoryFolder);
const rowsByKey = groupByKey(inventories);
const terms = readTerms(inventoryFolder);
const concepts = new Concepts(inventories, terms);
// The terminology tables stand in the folder "codes" beside the inventories.
checkSenses(await readFile("models/senses.tsv", "utf8"), join(inventoryFolder, "../codes"), (cui) =>
  concepts.isInTables(cui),
);
const isReviewed = ({ sources }: LexiconEntry): boolean => sources.includes(MODEL_LABELLED);
const decided = recipe.lexicon.filter((entry) => isReviewed(entry) && (entry.cui || entry.isCuiLess));
const decidedByWording = new Map(decided.map((entry) => [wordingKey(entry.expansion), entry]));

function credited(entry: LexiconEntry): LexiconEntry {
  const wordings = new Set([entry.expansion, ...entry.phrases].map(wordingKey));
  const rows = rowsByKey
    .get(entry.key)
    ?.filter((row) => row.wordings.some((wording) => wordings.has(wordingKey(wording))));
  return {
    ...entry,
    sources: [
      ...new Set(rows?.map(({ source }) => source).sort()),
      ...entry.sources.filter((source) => source === "notes"),
      MODEL_LABELLED,
    ],
  };
}

function coded(entry: LexiconEntry): LexiconEntry {
  if (entry.cui && !concepts.isInTables(entry.cui))
    throw new Error(`${entry.key}: ${entry.cui} is in none of the tables`);
  if (entry.cui || entry.isCuiLess || isPlain(entry) || entry.expansion.includes("#")) return entry;
  const same = decidedByWording.get(wordingKey(entry.expansion));
  return same ? { ...entry, cui: same.cui, isCuiLess: same.isCuiLess } : { ...entry, cui: concepts.choose(entry) };
}

const reviewed = recipe.lexicon.filter(isReviewed).map(credited);
const reviewedKeys = new Set(reviewed.map(({ key }) => key));
// The lexicon goes into builds without tier C too, so it takes nothing from there.
const corpus = openCorpus(
  corpusFolders,
  recipe.sources.filter(({ tier }) => tier !== "C"),
);
const sightings = [...inventorySightings(inventories), ...(await mineDefinitions(corpus))];
const rejected = readDataTable(await readFile("models/rejected-senses.tsv", "utf8"), ["key", "expansion"]);
const nameOf = ({ key, expansion }: { key: string; expansion: string }): string => `${key}\t${wordingKey(expansion)}`;
const rejectedNames = new Set(rejected.map(nameOf));
const mined = mergeSightings(sightings.filter(({ key }) => !reviewedKeys.has(key)));
const entries = [...reviewed, ...mined.filter((entry) => !rejectedNames.has(nameOf(entry)))].map(coded);
entries.sort((a, b) => (a.key < b.key ? -1 : Number(a.key > b.key)));
await writeFile("models/lexicon.tsv", formatLexicon(entries));
await writeFile("models/concepts.tsv", await formatCorpusTerms(corpus, terms, concepts));
console.error(
  `${entries.length} senses of ${groupByKey(entries).size} short forms, ${reviewed.length} of them model-labelled`,
);
