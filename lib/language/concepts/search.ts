import { groupByKey, PLAIN_WORD } from "../lexicon/lexicon.ts";
import { shortFormKey } from "../lexicon/short-form.ts";
import { wordingKey, wordingStems } from "../lexicon/wording.ts";
import { type FormRecord, type Model, readFormRecords } from "../model/model.ts";
import { nameWords } from "./names.ts";
import type { Term } from "./term.ts";
import { Terminology } from "./terminology.ts";

export interface FoundConcept extends Term {
  shortForms: string[];
}

interface Sense {
  /** Its CUI, or else its wording's key. */
  key: string;
  expansion: string;
  cui?: string;
  /** Absent for a wording that has no short form. */
  form?: string;
  /** The first way to write it that suits the sense. */
  written?: string;
}

const senseOf = (expansion: string, cui?: string): Sense => ({ key: cui ?? wordingKey(expansion), expansion, cui });

function sensesOf({ key: form, senses, variants }: FormRecord): (Sense & { prior: number })[] {
  return senses.flatMap(({ expansion, cui }, n) => {
    const most = Math.max(...variants.map(({ priors }) => priors[n]));
    const { written, priors } = variants.find(({ priors }) => priors[n] >= most / 2) ?? variants[0];
    return expansion === PLAIN_WORD ? [] : { ...senseOf(expansion, cui), form, written, prior: priors[n] };
  });
}

function withWords(senses: readonly Sense[], words: string): Sense[] {
  const stems = new Set(wordingStems(words));
  return senses
    .filter(({ expansion }) => stems.size > 0 && stems.isSubsetOf(new Set(wordingStems(expansion))))
    .sort((a, b) => a.expansion.length - b.expansion.length);
}

/**
 * The concepts that the words name: as a short form, a name, a CUI or a code.
 * Failing that, those whose wording has all the words, shortest first.
 */
export function searchConcepts(model: Model, words: string): FoundConcept[] {
  const terminology = new Terminology(model);
  const terms = terminology.terms();
  const abbreviated = readFormRecords(model)
    .flatMap(sensesOf)
    .sort((a, b) => b.prior - a.prior);
  const senses: Sense[] = [...abbreviated, ...terms.map(({ wording, cui }) => senseOf(wording, cui))];
  const byConcept = groupByKey(senses);
  const [form, name, code] = [shortFormKey(words), nameWords(words).join(""), words.trim().toUpperCase()];
  const wording = wordingKey(words);
  const isNamed = (sense: Sense): boolean => sense.form === form || wordingKey(sense.expansion) === wording;
  // A unit's code, such as "mg", is its short form too.
  const coded = /^\d/.test(code) ? terms.filter(({ codes }) => codes.some((one) => one.code === code)) : [];
  const synonyms = terminology.names().filter(([written]) => written.replaceAll(" ", "") === name);
  const exact = [
    code,
    ...senses.filter(isNamed).map(({ key }) => key),
    ...synonyms.flatMap(([, , cuis]) => cuis.slice(0, 1)),
    ...coded.map((term) => senseOf(term.wording, term.cui).key),
  ].filter((key) => byConcept.has(key));
  return [...new Set(exact.length > 0 ? exact : withWords(senses, words).map(({ key }) => key))].map((key) => {
    const own = byConcept.get(key) ?? [];
    const { expansion, cui } = own.find(isNamed) ?? own[0];
    const term = (cui && terminology.concept(cui)) || terminology.termOf(expansion, cui);
    const shortForms = [...new Set(own.flatMap(({ written }) => written ?? []))];
    return { wording: expansion, kind: "other", codes: [], ...term, cui, shortForms };
  });
}
