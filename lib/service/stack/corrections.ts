import type { ObjectStore } from "../../io/stores/object-store.ts";
import { rechecked } from "../../io/stores/recheck.ts";
import { editRecords, storedRecords } from "../../io/stores/record-lines.ts";
import type { Annotator, CorrectedSpan } from "../../language/annotate/abbreviation.ts";
import { PLAIN_WORD } from "../../language/lexicon/lexicon.ts";
import { overlaps, type Span } from "../../language/text/span.ts";
import type { LabelledSample } from "../../learning/training/labelled-samples.ts";
import { CORRECTIONS, UNDONE } from "./layout.ts";

const OBJECT_NAME = /^([0-9a-f]{64})\.jsonl$/;

/** A person's word on one mention: a labelled sample for retraining, and its place in the narrative's text. */
export interface Correction extends LabelledSample {
  place: Span;
  date?: string;
  /** The corrections of other spans that it took the place of. They come back when it is undone. */
  displaced?: Correction[];
}

const keyOf = (digest: string): string => `${CORRECTIONS}${digest}.jsonl`;
const undoneKeyOf = (digest: string): string => `${UNDONE}${digest}.jsonl`;

const isSame = (a: Span, b: Span): boolean => a.start === b.start && a.end === b.end;

function spanOf({ place, sense, cuis }: Correction): CorrectedSpan {
  return sense === PLAIN_WORD ? place : { ...place, expansion: sense, cui: cuis?.[0] };
}

/** One object for each corrected narrative, named by its digest, so a listing tells which narratives have any. */
export class Corrections {
  readonly #store: ObjectStore;
  readonly #corrected = new WeakMap<Annotator, Annotator>();
  #digests: Set<string> | undefined;
  /** Learns which narratives have corrections, unless it did so lately. */
  readonly listed: () => Promise<this>;

  /** When the store does not answer, the last listing goes on serving and `onUnreachable` is told. */
  constructor(store: ObjectStore, onUnreachable: (error: unknown) => void) {
    this.#store = store;
    this.listed = rechecked(() => this.#list(), onUnreachable);
  }

  /**
   * The stored corrections as of the last listing, and those that the note carries where no reviewer has since said
   * otherwise. Only a narrative that has corrections costs a read.
   */
  async of(digest: string, carried: CorrectedSpan[]): Promise<CorrectedSpan[]> {
    const stored = this.#digests?.has(digest)
      ? await storedRecords<Correction>(this.#store, keyOf(digest), "place")
      : [];
    const others = carried.filter((span) => !stored.some(({ place }) => overlaps(place, span)));
    const undone = others.length > 0 ? await this.#undone(digest) : [];
    return [...stored.map(spanOf), ...others.filter((span) => !undone.some(({ place }) => isSame(place, span)))];
  }

  /** Puts a correction in place of those that it overlaps. Without one, it undoes those that overlap the place. */
  async replace(digest: string, place: Span, correction?: Correction): Promise<void> {
    if (!correction) {
      await editRecords<{ place: Span }>(this.#store, undoneKeyOf(digest), "place", (undone) => [...undone, { place }]);
    }
    await editRecords<Correction>(this.#store, keyOf(digest), "place", (stored) => {
      const { over = [], kept = [] } = Object.groupBy(stored, (one) => (overlaps(one.place, place) ? "over" : "kept"));
      const isFree = (one: Correction): boolean => !kept.some((other) => overlaps(other.place, one.place));
      if (!correction) return [...kept, ...over.flatMap(({ displaced = [] }) => displaced.filter(isFree))];
      const displaced = over.flatMap((one) => (isSame(one.place, place) ? (one.displaced ?? []) : one));
      return [...kept, displaced.length > 0 ? { ...correction, displaced } : correction];
    });
    // A listing that is under way may have passed this key already.
    await this.listed();
    this.#digests?.add(digest);
  }

  /** Every stored correction, with the digest of its narrative. */
  async *all(): AsyncGenerator<[digest: string, correction: Correction]> {
    for (const digest of (await this.#list()).#digests ?? []) {
      for (const correction of await storedRecords<Correction>(this.#store, keyOf(digest), "place"))
        yield [digest, correction];
    }
  }

  /** Whether any narrative has corrections at this moment. */
  async exist(): Promise<boolean> {
    for await (const _ of this.#store.list(CORRECTIONS)) return true;
    return false;
  }

  /** Deletes a narrative's corrections, and with them their excerpts of its text. */
  async forget(digest: string): Promise<void> {
    // A digest can come from a note's marker, which anyone who edits the note may have written.
    if (OBJECT_NAME.test(`${digest}.jsonl`)) await this.#store.delete(keyOf(digest));
    this.#digests?.delete(digest);
  }

  /** Its `annotate` stays the model's own, which an audit measures. Enriching applies its `corrections`. */
  over(annotator: Annotator): Annotator {
    const corrected: Annotator = this.#corrected.get(annotator) ?? {
      modelVersion: annotator.modelVersion,
      annotate: (text, options) => annotator.annotate(text, options),
      codesOf: annotator.codesOf?.bind(annotator),
      conceptsIn: annotator.conceptsIn?.bind(annotator),
      corrections: (digest, carried) => this.of(digest, carried),
    };
    this.#corrected.set(annotator, corrected);
    return corrected;
  }

  /** Listed first, since a role that may list only some prefixes is told 403 of a missing key. */
  async #undone(digest: string): Promise<{ place: Span }[]> {
    for await (const { key } of this.#store.list(undoneKeyOf(digest))) return storedRecords(this.#store, key, "place");
    return [];
  }

  async #list(): Promise<this> {
    const digests = new Set<string>();
    for await (const { key } of this.#store.list(CORRECTIONS)) {
      const digest = OBJECT_NAME.exec(key.slice(CORRECTIONS.length))?.[1];
      if (digest) digests.add(digest);
    }
    this.#digests = digests;
    return this;
  }
}
