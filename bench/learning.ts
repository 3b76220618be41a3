import type { Annotator } from "../lib/language/annotate/abbreviation.ts";
import { openAnnotator } from "../lib/language/annotate/open-annotator.ts";
import { loadModel } from "../lib/language/model/load.ts";
import { fitSiteModel } from "../lib/learning/training/site/fit.ts";
import { Harvest } from "../lib/learning/training/site/harvest.ts";
import { readHarvest, writeHarvest } from "../lib/learning/training/site/harvest-file.ts";
import { NoteHarvester } from "../lib/learning/training/site/note-harvester.ts";
import { longhand } from "./command.ts";
import { type Corpus, LONG, MEGABYTE, SHORT, TENFOLD, USUAL } from "./corpus.ts";
import { asJsonLines } from "./inputs.ts";
import { type Contender, compare, millisecondsOf, printTable } from "./timing.ts";

/** Training passes over duplicates, so a note that comes round again has every fourth word moved. */
function asSiteNotes(texts: readonly string[]): Buffer {
  const copies = new Map<string, number>();
  const notes = texts.map((text, patient) => {
    const copy = copies.get(text) ?? 0;
    copies.set(text, copy + 1);
    const moved = text.split(" ").map((word, n, words) => (n % 4 === 0 ? words[(n + 4 * copy) % words.length] : word));
    return { text: moved.join(" "), patient: String(patient) };
  });
  return asJsonLines(notes);
}

export async function training(corpus: Corpus): Promise<void> {
  const model = await loadModel();
  const harvestOf = async (notes: Buffer): Promise<Harvest> => {
    const harvest = new Harvest();
    await new NoteHarvester(model, harvest).read([notes], "notes.jsonl");
    return harvest;
  };
  const harvesting: Contender = (texts) => harvestOf.bind(undefined, asSiteNotes(texts));
  await compare("Training, one thread", corpus, [SHORT, LONG, USUAL], { harvest: harvesting });

  const rows = [["", "harvest", "store", "merge"]];
  const seconds = async (work: () => unknown): Promise<string> =>
    `${((await millisecondsOf(work)) / 1000).toFixed(1)} s`;
  for (const { name, deal } of [USUAL, TENFOLD]) {
    const notes = asSiteNotes(deal(corpus));
    let harvest = new Harvest();
    let stored: Buffer = Buffer.alloc(0);
    const reading = await seconds(async () => (harvest = await harvestOf(notes)));
    const storing = await seconds(() => (stored = writeHarvest(harvest)));
    const merging = await seconds(() => fitSiteModel(model, readHarvest(stored, name)));
    rows.push([name, reading, `${storing}, ${(stored.length / MEGABYTE).toFixed(1)} MB`, merging]);
  }
  await printTable("Training, step by step", rows);
}

/** The labels are the model's own answers, which serve for timing and for nothing else. */
function asLabelled(texts: readonly string[], annotator: Annotator): Buffer {
  const labelsOf = (note: string): object[] =>
    annotator
      .annotate(note)
      .flatMap(({ start, end, text, expansion }) => (expansion ? { start, end, text, expansions: [expansion] } : []));
  return asJsonLines(texts.map((text, id) => ({ id, text, abbreviations: labelsOf(text) })));
}

export async function evaluation(corpus: Corpus): Promise<void> {
  const annotator = await openAnnotator();
  const contenders = { "longhand evaluate": longhand(["evaluate"], (texts) => asLabelled(texts, annotator)) };
  await compare("Evaluation on labelled notes, whole process", corpus, [LONG, USUAL], contenders);
}
