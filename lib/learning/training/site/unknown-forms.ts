import type { Mention } from "../../../language/annotate/detect/mention.ts";
import { Guesser } from "../../../language/annotate/guess/guesser.ts";
import { findInitialPhrases } from "../../../language/annotate/guess/initial-phrases.ts";
import { Reader } from "../../../language/annotate/reader.ts";
import { findKey } from "../../../language/lexicon/form-trie.ts";
import { shortFormKey } from "../../../language/lexicon/short-form.ts";
import { wordingKey } from "../../../language/lexicon/wording.ts";
import { type Model, PROPER_NAME } from "../../../language/model/model.ts";
import { ABSENT } from "../../../language/text/int-table.ts";
import { MANY_DIGITS, MIXED, TITLE, UNSEEN_WORD } from "../../../language/text/token-ids.ts";
import { MARGIN, Tokens } from "../../../language/text/tokens.ts";
import type { SampledNote } from "./harvest.ts";
import { LEAST_PATIENTS } from "./patients.ts";

/** A short form that the model lacks, written for at least five patients. */
export interface UnknownForm {
  abbreviation: string;
  /** The share of the sampled notes that hold it. */
  share: number;
  /** Guesses, best first. */
  suggestions: string[];
}

interface Sightings {
  notes: Set<SampledNote>;
  patients: Set<number>;
  /** Each suggestion with the weight of its evidence. */
  votes: Map<string, number>;
}

const MOST_FORMS = 50;
const MOST_SUGGESTIONS = 3;
/** A definition outweighs any number of phrases whose initials happen to agree. */
const DEFINITION_VOTES = 1e4;
/** Two initials agree with too much of a whole site's text. */
const LEAST_INITIALS = 3;
const SEARCHED_CHARACTERS = 2_000_000;

function votesOf(mention: Mention, guesser: Guesser): [string, number][] {
  const { definition, chances } = mention;
  if (definition && chances[definition.candidate] >= 0.5) return [[definition.longForm, DEFINITION_VOTES]];
  return guesser.guessesAt(mention).map(({ expansion, confidence }) => [expansion, confidence]);
}

function sight(model: Model, notes: readonly SampledNote[]): Map<string, Sightings> {
  const reader = new Reader(model);
  const guesser = new Guesser(model, reader);
  const sightings = new Map<string, Sightings>();
  for (const note of notes) {
    guesser.restart();
    for (const mention of reader.read(note.text)) {
      const { form, written } = mention;
      if (form !== reader.detector.forms.anyForm.form || mention.isWord) continue;
      if (findKey(model, shortFormKey(written)) !== ABSENT || /\d{3}/.test(written)) continue;
      const seen = sightings.get(written) ?? { notes: new Set(), patients: new Set(), votes: new Map() };
      sightings.set(written, seen);
      seen.notes.add(note);
      seen.patients.add(note.patient);
      for (const [wording, votes] of votesOf(mention, guesser))
        seen.votes.set(wording, (seen.votes.get(wording) ?? 0) + votes);
    }
  }
  return sightings;
}

/** The most frequent first. A suggestion holds no name, and only words of `vocabulary`: those that may be learned. */
export function findUnknownForms(model: Model, notes: readonly SampledNote[], vocabulary: Int32Array): UnknownForm[] {
  const tokens = new Tokens(vocabulary);
  const mayBeShown = (wording: string): boolean => {
    const { id, kind, limit } = tokens.read(wording);
    for (let token = MARGIN; token < limit; token++) {
      const isName = kind[token] === TITLE && model.wordFlags[id[token]] & PROPER_NAME;
      if (isName || id[token] === MANY_DIGITS || (kind[token] <= MIXED && id[token] === UNSEEN_WORD)) return false;
    }
    return true;
  };
  const sample = notes.map(({ text }) => text).join("\n\n");
  const searched = new Tokens(model.vocabulary).read(sample.slice(0, SEARCHED_CHARACTERS));
  const frequent = [...sight(model, notes)].filter(([, { patients }]) => patients.size >= LEAST_PATIENTS);
  frequent.sort(([a, first], [b, second]) => second.notes.size - first.notes.size || (a < b ? -1 : 1));
  return frequent.slice(0, MOST_FORMS).map(([abbreviation, seen]) => {
    const voted = [...seen.votes].sort((a, b) => b[1] - a[1]).map(([wording]) => wording);
    const elsewhere = abbreviation.length >= LEAST_INITIALS ? findInitialPhrases(model, searched, abbreviation) : [];
    const wordings = [...voted, ...elsewhere.slice(0, 1).map(({ expansion }) => expansion)].filter(mayBeShown);
    const keys = wordings.map(wordingKey);
    const suggestions = wordings.filter((_, n) => keys.indexOf(keys[n]) === n).slice(0, MOST_SUGGESTIONS);
    return { abbreviation, share: Number((seen.notes.size / notes.length).toPrecision(3)), suggestions };
  });
}
