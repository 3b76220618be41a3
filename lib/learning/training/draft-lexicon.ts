import { ANY_FORM } from "../../language/annotate/detect/forms.ts";
import { withConcepts } from "../../language/lexicon/concepts.ts";
import { groupByKey, type LexiconEntry, PLAIN_WORD } from "../../language/lexicon/lexicon.ts";
import { ANY_NUMBER } from "../../language/lexicon/short-form.ts";
import { type Draft, type DraftForm, type DraftSense, noWeights } from "../../language/model/draft.ts";
import { CONTINUES_FORM, STARTS_FORM, type WordSpace } from "../../language/model/model.ts";
import { MOST_SENSES } from "../../language/model/sparse-weights.ts";
import { packPhrases, phraseHash, phrasePrefixes } from "../../language/text/phrases.ts";
import { FIRST_WORD } from "../../language/text/token-ids.ts";
import { MARGIN, Tokens } from "../../language/text/tokens.ts";
import { appendWords, wordsOf } from "./new-words.ts";

/** The prior of an unlisted sense: for a form tagged `open`, for one of few letters or several senses, and for the rest. */
export const UNLISTED = { open: 0.25, short: 0.015, single: 0.002 };
const LONGEST_SHORT_FORM = 4;

/** Only such a form is ever scored, so only its senses need profiles. */
export const needsContext = (form: DraftForm): boolean => form.senses.length > 1 || form.unlisted > UNLISTED.single;

/** Gives ids to the entries' words and flags the words and marks that open their short forms. */
export function spaceFor(base: WordSpace, entries: readonly LexiconEntry[]): WordSpace {
  const written = entries.flatMap(({ key, priors }) => [key, ...priors.keys()]);
  const phrases = entries.flatMap(({ phrases, contexts }) => [...phrases, ...contexts]);
  // Any word of one or two letters may open a dotted form.
  const openings = written.flatMap((form) => {
    const [word = ""] = wordsOf(form);
    return [word, word.slice(0, 1), word.slice(0, 2)].filter(Boolean);
  });
  const continuations = written
    .flatMap((form) => form.split(" ").slice(1))
    .flatMap((part) => wordsOf(part).slice(0, 1));
  const space = appendWords(base, [...openings, ...continuations, ...phrases.flatMap(wordsOf)]);
  const tokens = new Tokens(space.vocabulary);
  const flag = (words: readonly string[], bit: number): void => {
    for (const word of new Set(words)) {
      const id = tokens.read(word).id[MARGIN];
      if (id >= FIRST_WORD) space.wordFlags[id] |= bit;
    }
  };
  flag(openings, STARTS_FORM);
  for (const [opening] of written)
    if (/[!-/:-@]/.test(opening) && opening !== ANY_NUMBER) space.wordFlags[opening.charCodeAt(0)] |= STARTS_FORM;
  flag(continuations, CONTINUES_FORM);
  return { ...space, concepts: withConcepts(space.concepts, entries) };
}

export function draftSense(tokens: Tokens, { expansion, cui, tags, phrases }: LexiconEntry): DraftSense {
  const kept = tags.filter((tag) => tag !== "open");
  const longForms = [...new Set(phrases.map((phrase) => phraseHash(tokens.read(phrase))))];
  return {
    expansion,
    cui,
    tags: kept.length > 0 ? kept : undefined,
    longForms: longForms.length > 0 ? longForms : undefined,
    samples: 0,
    ...noWeights(),
  };
}

function draftForm(tokens: Tokens, key: string, entries: readonly LexiconEntry[]): DraftForm {
  const writings = [...new Set(entries.flatMap(({ priors }) => [...priors.keys()]))];
  const variants = writings.map((written) => {
    const weights = entries.map(({ priors }) => priors.get(written) ?? 0);
    const total = weights.reduce((sum, weight) => sum + weight) || 1;
    return { written, share: 1 / writings.length, priors: weights.map((weight) => weight / total) };
  });
  const isShort = key.replaceAll("/", "").length <= LONGEST_SHORT_FORM && /^[a-z/&]+$/.test(key);
  const closed = entries.length > 1 || isShort ? UNLISTED.short : UNLISTED.single;
  const unlisted = entries.some(({ tags }) => tags.includes("open")) ? UNLISTED.open : closed;
  return { key, senses: entries.map((entry) => draftSense(tokens, entry)), variants, unlisted };
}

/** The forms of a lexicon, with nothing learned yet. A form's senses keep the order of its entries. */
export function draftForms(space: WordSpace, entries: readonly LexiconEntry[]): Pick<Draft, "forms" | "longForms"> {
  const tokens = new Tokens(space.vocabulary);
  const groups = groupByKey(entries);
  const forms = [...groups].map(([key, group]) => draftForm(tokens, key, group.slice(0, MOST_SENSES)));
  const phrases = forms
    .filter(needsContext)
    .flatMap(({ key }) => groups.get(key)?.flatMap((entry) => entry.phrases) ?? []);
  return { forms, longForms: packPhrases(phrases.map((phrase) => phrasePrefixes(tokens.read(phrase)))) };
}

export const isPlain = ({ expansion }: { expansion: string }): boolean => expansion === PLAIN_WORD;

export const draftAnyForm = (): DraftForm => ({
  ...structuredClone(ANY_FORM),
  senses: ANY_FORM.senses.map((sense) => ({ ...sense, ...noWeights() })),
});
