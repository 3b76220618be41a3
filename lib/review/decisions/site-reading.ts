import { setImmediate as letOthersRun } from "node:timers/promises";
import { MentionLimitError } from "../../io/limits.ts";
import type { Abbreviation, Annotator } from "../../language/annotate/abbreviation.ts";
import { ANY_NUMBER, shortFormKey, singularOf } from "../../language/lexicon/short-form.ts";
import { overlaps } from "../../language/text/span.ts";
import type { Corrections } from "../../service/stack/corrections.ts";
import type { Reach } from "../api/site-views.ts";
import type { Coverage } from "../notes/coverage.ts";
import { correctionsIn, type NotePassage } from "../notes/passages.ts";
import type { SiteWalk } from "../notes/site-walk.ts";

/** The text that is held in memory: about 50,000 notes of a page each. */
const MOST_CHARACTERS = 150_000_000;
/** How long the server may go without answering, in milliseconds. */
const TURN_MS = 30;

export interface ReadPassage {
  passage: NotePassage;
  mentions: Abbreviation[];
}

/** Calls of the result let other requests in, once this one has had its turn. */
function turns(): () => Promise<void> {
  let since = performance.now();
  return async (): Promise<void> => {
    if (performance.now() - since < TURN_MS) return;
    await letOthersRun();
    since = performance.now();
  };
}

function read(passage: NotePassage, annotator: Annotator): ReadPassage {
  const { text, section, documentType } = passage;
  return { passage, mentions: annotator.annotate(text, { section, documentType }) };
}

/** What the spellings and the plural of a form share. */
export const formKeyOf = (written: string): string => shortFormKey(singularOf(written));

/** Finds every text that could hold a mention of the form, and some that do not. */
function patternOf(form: string): RegExp {
  const parts = Array.from(formKeyOf(form), (one) =>
    one === ANY_NUMBER ? "(?:#|\\d+)" : one === " " ? "\\s*" : RegExp.escape(one),
  );
  const isPlain = /^[ -~]*$/.test(form);
  // Folding makes more of other characters alike than a pattern can say.
  return isPlain ? new RegExp(`(?<![a-z])${parts.join("\\.?")}(?![a-rt-z])`, "i") : /^/;
}

/** The site's notes with their mentions, in memory, so that a decision rereads only the notes that it can touch. */
export class SiteReading {
  readonly coverage: Coverage;
  isDone = false;
  /** There were more notes than memory is spent on. */
  isCut = false;
  /** Settles when the notes have been read. */
  readonly done: Promise<void>;
  annotator: Annotator;
  readonly #read: ReadPassage[] = [];
  #isAbandoned = false;

  constructor(walk: SiteWalk, annotator: Annotator) {
    this.coverage = walk.coverage;
    this.annotator = annotator;
    this.done = this.#readAll(walk);
    // Whoever waits for it is told of a failure.
    this.done.catch(() => {});
  }

  abandon(): void {
    this.#isAbandoned = true;
  }

  /** As far as they have been read, without the mentions that a person has corrected. */
  async passages(corrections: Corrections): Promise<ReadPassage[]> {
    return Array.fromAsync(this.#read.slice(), (one) => uncorrected(one, corrections));
  }

  /** The passages that may hold a form, as they read now and as another annotator would read them. */
  async *compare(form: string, other: Annotator): AsyncGenerator<[now: ReadPassage, then: ReadPassage]> {
    await this.done;
    const pattern = patternOf(form);
    const pause = turns();
    for (const now of this.#read) {
      if (pattern.test(now.passage.text)) yield [now, read(now.passage, other)];
      await pause();
    }
  }

  /** How often a form stands as a word of its own, marked or not. */
  occurrences(form: string): Reach {
    const pattern = new RegExp(`(?<!\\p{L})${RegExp.escape(form)}(?!\\p{L})`, "gu");
    const notes = this.#read.flatMap(({ passage }) => passage.text.match(pattern)?.map(() => passage.noteNumber) ?? []);
    return { mentions: notes.length, notes: new Set(notes).size };
  }

  /** Follows an annotator that differs from the last only in this form. */
  async revise(form: string, annotator: Annotator): Promise<void> {
    for await (const [now, then] of this.compare(form, annotator)) now.mentions = then.mentions;
    this.annotator = annotator;
  }

  async #readAll(walk: SiteWalk): Promise<void> {
    const pause = turns();
    let characters = 0;
    for await (const passage of walk.passages()) {
      characters += passage.text.length;
      this.isCut = characters > MOST_CHARACTERS;
      if (this.isCut || this.#isAbandoned) break;
      try {
        this.#read.push(read(passage, this.annotator));
      } catch (error) {
        if (!(error instanceof MentionLimitError)) throw error;
        walk.leaveOut(`${passage.note}: ${error.message}`);
      }
      await pause();
    }
    this.isDone = true;
  }
}

export async function uncorrected(one: ReadPassage, corrections: Corrections): Promise<ReadPassage> {
  const corrected = await correctionsIn(one.passage, corrections);
  if (corrected.length === 0) return one;
  return { ...one, mentions: one.mentions.filter((mention) => !corrected.some((span) => overlaps(span, mention))) };
}
