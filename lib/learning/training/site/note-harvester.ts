import type { NoteFileOptions } from "../../../documents/notes/note-file.ts";
import type { ByteSource } from "../../../io/bytes.ts";
import { Reader } from "../../../language/annotate/reader.ts";
import { knownTo } from "../../../language/model/known.ts";
import { type Model, readFormRecords, STARTS_FORM } from "../../../language/model/model.ts";
import type { Known } from "../../../language/text/clean/repair.ts";
import { CleanView } from "../../../language/text/clean/view.ts";
import { packPhrases, phrasePrefixes } from "../../../language/text/phrases.ts";
import { LOWER, MIXED } from "../../../language/text/token-ids.ts";
import { MARGIN, Tokens } from "../../../language/text/tokens.ts";
import { visitLongForms } from "../long-forms.ts";
import { cutSample, fingerprint } from "../samples.ts";
import { type Harvest, mentionShelf, needsSamples, type SiteSample } from "./harvest.ts";
import { numberFor } from "./patients.ts";
import { isInIdentifier } from "./privacy.ts";
import { readSiteNotes, type SiteNote } from "./site-notes.ts";

/** More mentions of one form from one note would only repeat its sense. */
const MOST_PER_NOTE = 3;
/** Such a token is nearly always the word, and has nothing to teach. */
const SURELY_PLAIN = 0.9;
const SAMPLED_CHARACTERS = 6000;

const searchTables = new WeakMap<Model, Int32Array>();

/** The expansions of the senses that need samples. The table is kept, since a shard makes a harvester for each object. */
function searchTable(search: Model): Int32Array {
  let table = searchTables.get(search);
  if (!table) {
    const tokens = new Tokens(search.vocabulary);
    const senses = readFormRecords(search).flatMap((form) =>
      form.senses.filter((sense) => sense.longForms && needsSamples(sense)),
    );
    table = packPhrases(senses.map(({ expansion }) => phrasePrefixes(tokens.read(expansion))));
    searchTables.set(search, table);
  }
  return table;
}

/** Adds unlabelled notes to a harvest. `search` is the model that `searchModel` gives. */
export class NoteHarvester {
  readonly #search: Model;
  readonly #harvest: Harvest;
  readonly #reader: Reader;
  readonly #known: Known;
  /** By word id: it has its patients, and need not be counted again. */
  readonly #isCommon: Uint8Array;
  readonly #mentionCounts = new Map<number, number>();
  #patient = 0;
  #source = 0;

  constructor(search: Model, harvest: Harvest) {
    harvest.useBasis(search.version);
    this.#search = search;
    this.#harvest = harvest;
    this.#known = knownTo(search);
    this.#reader = new Reader(search);
    this.#isCommon = new Uint8Array(search.idf.length);
  }

  /** Harvests a file or object of notes. `name` is what messages call it. */
  async read(source: ByteSource, name: string, options?: NoteFileOptions): Promise<void> {
    for await (const note of readSiteNotes(source, name, options)) this.#add(note);
  }

  #add({ text: written, patient, section, documentType }: SiteNote): void {
    const text = CleanView.of(written, this.#known)?.text ?? written;
    const { counts, notes, longForms } = this.#harvest;
    const { note } = this.#reader;
    if (note.read(text, { section, documentType }).tokens.limit === MARGIN) return;
    counts.notes++;
    counts.characters += text.length;
    const source = numberFor(`${patient}\n${section}\n${documentType}\n${text}`);
    this.#patient = patient;
    this.#source = source;
    // Through bytes, since a slice would keep the whole note in memory.
    const opening = (): string => Buffer.from(text.slice(0, SAMPLED_CHARACTERS)).toString();
    notes.offer(0, source, source, () => ({ rank: source, source, patient, text: opening() }));
    visitLongForms(note, searchTable(this.#search), (hash, first, last) => {
      const rank = fingerprint(note.tokens, first, last);
      longForms.offer(hash, rank, source, () => this.#cut(first, last, rank));
    });
    this.#countWords();
    this.#findMentions();
  }

  #countWords(): void {
    const { tokens } = this.#reader.note;
    const { id, kind, limit } = tokens;
    const isCommon = this.#isCommon;
    for (let token = MARGIN; token < limit; token++) {
      if (kind[token] > MIXED || isCommon[id[token]] || isInIdentifier(tokens, token)) continue;
      if (this.#harvest.words.count(id[token], this.#patient)) isCommon[id[token]] = 1;
    }
  }

  #findMentions(): void {
    const { note, detector } = this.#reader;
    const { id, kind, limit } = note.tokens;
    const flags = this.#search.wordFlags;
    this.#mentionCounts.clear();
    for (let token = MARGIN; token < limit; token++) {
      if (kind[token] > MIXED || !(flags[id[token]] & STARTS_FORM) || !detector.mayOpenSpan(token)) continue;
      // A lone letter is mostly a label or an initial, and its neighbours would teach nothing.
      if (note.tokens.lengthOf(token) === 1 && kind[token + 1] <= MIXED) continue;
      const mention = detector.mentionAt(token);
      if (!mention) continue;
      token = mention.last;
      const { form, priors, first, last, signs } = mention;
      const isClear = priors.certain !== undefined || priors.chances[priors.word] > SURELY_PLAIN;
      // A name or a code is no sample of a sense.
      if (isClear || signs !== 0 || form === detector.forms.anyForm.form) continue;
      const shelf = mentionShelf(form.index, kind[first] === LOWER);
      const count = this.#mentionCounts.get(shelf) ?? 0;
      if (count === MOST_PER_NOTE) continue;
      this.#mentionCounts.set(shelf, count + 1);
      const rank = fingerprint(note.tokens, first, last);
      this.#harvest.mentions.offer(shelf, rank, this.#source, () => this.#cut(first, last, rank));
    }
  }

  #cut(first: number, last: number, rank: number): SiteSample {
    const { note } = this.#reader;
    const { text, start, end, section, weight } = cutSample(note.tokens, first, last, note.sectionAt(first), 1);
    return { text, start, end, section, weight, rank, source: this.#source, patient: this.#patient };
  }
}
