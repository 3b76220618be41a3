// Fits the senses that a site's lexicon gives cues, or sets beside a usual sense of the same form.
import { ANY_FORM } from "../../../language/annotate/detect/forms.ts";
import { type Draft, openDraft } from "../../../language/model/draft.ts";
import { hashText, lookUp } from "../../../language/text/int-table.ts";
import { FIRST_WORD } from "../../../language/text/token-ids.ts";
import { MARGIN, Tokens } from "../../../language/text/tokens.ts";
import type { Restraint } from "../labelled-weights.ts";
import { asTheyRead, correctOnly, FULL_WEIGHT, leadIn, lower, startLocal, type Taught } from "./local-sense.ts";
import { Rehearsal } from "./rehearsal.ts";
import type { Topics } from "./topics.ts";

const RESTRAINT: Restraint = { bias: 5, words: 0.02, neighbours: 3, vector: 1 };
/** Where there are cues the topic counts for little, so that one cue can outweigh it. */
const STRENGTH = { cued: { topic: 0.25, against: 0.35 }, uncued: { topic: 0.5, against: 0.7 } };
/** What each kind of made-up mention counts for. */
const REHEARSED = { cues: 100, anywhere: 200, usual: 100 };
/** By how much more a sense must win beside its cue than it takes to be likely. */
const CUE_MARGIN = 6;
/** The share of made-up mentions in any company that a sense starts with. One without cues also takes the doubtful. */
const TAKEN = { cued: 0.05, least: 0.2, most: 0.8, ofDoubt: 1.5 };
/** A cue such as `on the` says nothing, and one such as `call bell` is taken word by word. */
const LEAST_CUE_IDF = 2;

export interface Listing extends Taught {
  /** The cues, if any, of each sense that is to be fitted. */
  cues: Map<number, string[]>;
}

/** `flush` also stands for `flushed` and `flushing`. The vocabulary has already made plurals one with their singulars. */
function inflectionsOf(cue: string, vocabulary: Int32Array): string[] {
  const stem = cue.toLowerCase().replace(/(?:e|ed|ing)$/, "");
  const others = /^[a-z]{4,}$/.test(stem) ? ["", "e", "ed", "ing"].map((ending) => stem + ending) : [];
  return [...new Set([cue, ...others.filter((word) => lookUp(vocabulary, hashText(word)) >= FIRST_WORD)])];
}

const localOf = ({ cues, usual }: Listing): number[] => [...cues.keys()].filter((sense) => !usual[sense]);

function start(listing: Listing, topics: Topics, { space: { vocabulary, idf } }: Draft): void {
  const { form, cues } = listing;
  form.isTaught = true;
  const topicOf = (sense: number) => {
    const own = cues.get(sense) ?? [];
    return topics.weightsFor(form.senses[sense].expansion, own.length > 0 ? topics.ofWords(own.join(", ")) : undefined);
  };
  startLocal(listing, new Map(localOf(listing).map((sense) => [sense, topicOf(sense)])), (sense) =>
    cues.get(sense)?.length ? STRENGTH.cued : STRENGTH.uncued,
  );
  const tokens = new Tokens(vocabulary);
  for (const [sense, own] of cues) {
    const { id, limit } = tokens.read(own.flatMap((cue) => inflectionsOf(cue, vocabulary)).join(", "));
    for (const word of id.subarray(MARGIN, limit))
      if (word >= FIRST_WORD && idf[word] >= LEAST_CUE_IDF) form.senses[sense].weights.set(word, FULL_WEIGHT);
  }
}

function fit(listing: Listing, rehearsal: Rehearsal, vocabulary: Int32Array): void {
  const { form, usual, cues } = listing;
  const cued = [...cues].filter(([, own]) => own.length > 0);
  const anywhere = rehearsal.anywhere(listing);
  const amongUsual = cued.length > 0 ? rehearsal.amongUsual(listing) : [];
  const lessons = cued.flatMap(([label, own]) => {
    const words = own.flatMap((cue) => inflectionsOf(cue, vocabulary));
    const mentions = rehearsal.amongWords(listing, words);
    return mentions.map((mention) => ({ ...mention, label, weight: REHEARSED.cues / mentions.length }));
  });
  // Senses with cues that have only each other for rivals stay level, and so in doubt, where there is no cue.
  const hasDefault = usual.some(Boolean) || form.senses.some((_, n) => !cues.get(n)?.length);
  const local = hasDefault ? localOf(listing) : [];
  const doubt = 1 - Math.max(0, ...usual) ** 2;
  const uncuedShare = Math.min(TAKEN.most, Math.max(TAKEN.least, TAKEN.ofDoubt * doubt));
  for (const sense of local) {
    const lead = leadIn(anywhere, sense, cues.get(sense)?.length ? TAKEN.cued : uncuedShare);
    lower(form, sense, lead, [...anywhere, ...amongUsual, ...lessons]);
  }
  if (cued.length === 0) return;
  const senses = cued.map(([sense]) => sense);
  const kept = local.filter((sense) => senses.includes(sense));
  for (const { scores, label } of lessons) scores[label] -= CUE_MARGIN;
  const rehearsed = [
    ...asTheyRead(anywhere, kept, REHEARSED.anywhere),
    ...asTheyRead(amongUsual, kept, REHEARSED.usual),
  ];
  correctOnly(form, senses, [...lessons, ...rehearsed], RESTRAINT);
}

export function learnListings(draft: Draft, all: readonly Listing[], topics: Topics): void {
  const listings = all.filter(({ form, cues }) => cues.size > 0 && form.senses.length > 1);
  if (listings.length === 0) return;
  for (const listing of listings) start(listing, topics, draft);
  // A model of these forms alone is quick to compile.
  const forms = [...draft.forms.filter(({ key }) => key === ANY_FORM.key), ...listings.map(({ form }) => form)];
  const rehearsal = new Rehearsal(openDraft({ ...draft, forms }), draft.forms);
  for (const listing of listings) fit(listing, rehearsal, draft.space.vocabulary);
}
