import { basename } from "node:path";
import { passagesOf } from "../lib/documents/notes/narratives.ts";
import { readNoteFile } from "../lib/documents/notes/note-file.ts";
import { openBytes } from "../lib/io/bytes.ts";
import { InputError } from "../lib/io/input-error.ts";
import { readRecords } from "../lib/io/lines.ts";
import { packageFile } from "../lib/io/package-root.ts";

export const MEGABYTE = 1e6;
export const USUAL_BATCH = 1000;
const SHORT_NOTE_LENGTH = 200;
const SAMPLES = ["discharge-summary", "ed-note", "clinic-letter"];

/** Deals out notes, and starts again only when all have been used. So a cache helps no more than in real use. */
export class Corpus {
  readonly name: string;
  readonly texts: readonly string[];
  #dealt = 0;

  constructor(name: string, texts: readonly string[]) {
    if (texts.length === 0) throw new InputError(`${name}: no line has a "text"`);
    this.name = name;
    this.texts = texts;
  }

  next(): string {
    return this.texts[this.#dealt++ % this.texts.length];
  }

  take(count: number): string[] {
    return Array.from({ length: count }, () => this.next());
  }

  shortNote(): string {
    return flat(this.next().slice(0, SHORT_NOTE_LENGTH));
  }

  megabyteNote(): string {
    let text = "";
    while (text.length < MEGABYTE) text += `${this.next()}\n\n`;
    return flat(text);
  }
}

/** A string as it comes from a file. V8 would flatten a joined one at the cost of whoever reads it first. */
function flat(text: string): string {
  return Buffer.from(text).toString();
}

/** The notes of one round. */
export interface Workload {
  name: string;
  deal(corpus: Corpus): string[];
}

export const SHORT: Workload = {
  name: "short notes",
  deal: (corpus) => Array.from({ length: USUAL_BATCH }, () => corpus.shortNote()),
};
export const LONG: Workload = { name: "a 1 MB note", deal: (corpus) => [corpus.megabyteNote()] };
export const USUAL: Workload = { name: "1,000 notes", deal: (corpus) => corpus.take(USUAL_BATCH) };
export const TENFOLD: Workload = { name: "10,000 notes", deal: (corpus) => corpus.take(10 * USUAL_BATCH) };

export function megabytesOf(texts: readonly string[]): number {
  return texts.reduce((sum, text) => sum + Buffer.byteLength(text), 0) / MEGABYTE;
}

/** JSON Lines with a `text` each, in a fixed order that is not the file's, which is often by kind of note. */
export async function readCorpus(path: string): Promise<Corpus> {
  const notes: [place: number, text: string][] = [];
  for await (const { value } of readRecords(path)) {
    const text = (value as { text?: unknown } | null)?.text;
    if (typeof text === "string" && text !== "") notes.push([Math.imul(notes.length, 0x9e3779b1), text]);
  }
  const texts = notes.sort(([a], [b]) => a - b).map(([, text]) => text);
  return new Corpus(basename(path).replace(/\..*/, ""), texts);
}

export async function sampleCorpus(): Promise<Corpus> {
  const texts: string[] = [];
  for (const name of SAMPLES) {
    for await (const { narratives } of readNoteFile(openBytes(packageFile(`samples/${name}.json`)), name)) {
      texts.push(
        passagesOf(narratives)
          .map(({ text }) => `${text}\n`)
          .join(""),
      );
    }
  }
  return new Corpus("samples", texts.filter(Boolean).map(flat));
}

/** All their notes, evenly mixed, so that every round has the same share of each. */
export function mixCorpora(corpora: readonly Corpus[]): Corpus {
  const notes = corpora.flatMap(({ texts }) => texts.map((text, at) => ({ text, place: at / texts.length })));
  const texts = notes.sort((a, b) => a.place - b.place).map(({ text }) => text);
  return new Corpus(corpora.map(({ name }) => name).join(", "), texts);
}
