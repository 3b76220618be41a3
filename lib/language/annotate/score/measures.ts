// All the evidence that the decision weighs, as numbers of about unit size.

import { CLIPPED, type Model, ORDINARY, PROPER_NAME } from "../../model/model.ts";
import * as Id from "../../text/token-ids.ts";
import { ANY_FORM } from "../detect/forms.ts";
import { NEIGHBOURS } from "../detect/frames.ts";
import type { Mention } from "../detect/mention.ts";
import { SIGNS } from "../detect/spelling.ts";
import type { Agreement } from "./agreement.ts";
import type { Note } from "./note.ts";
import type { Fit } from "./scorer.ts";

/** What a candidate is. */
export const ROLES = ["sense", "unlisted", "word", "definition"] as const;

const OF_SPAN = [
  ...SIGNS,
  ...NEIGHBOURS.map((kind) => `left${kind}` as const),
  ...NEIGHBOURS.map((kind) => `right${kind}` as const),
  ...(["small", "title", "capitals", "mixed", "amongCapitals", "oneLetter", "length", "severalTokens"] as const),
  ...([
    "ordinary",
    "properName",
    "unseenWord",
    "clipped",
    "speakable",
    "listedSo",
    "notInLexicon",
    "listsWord",
  ] as const),
  ...(["openness", "senseCount", "formLabels", "bestFit", "wordlike", "repeats", "density"] as const),
  ...(["capitalsHabit", "contrasted", "hasDefinition", "atDefinition", "beforeDefinition", "definesListed"] as const),
  ...(["alignmentCost", "looseDefinition", "usualDefinition", "definesConcept", "capitalised", "names"] as const),
  ...(["rivalFit", "rivalPrior", "otherInitial", "otherDefinitions", "literature", "rivalLabels"] as const),
] as const;

const OF_CANDIDATE = [
  ...ROLES,
  ...(["prior", "neighbours", "words", "vector", "share", "samples", "labels", "agreement", "country"] as const),
  ...(["spelledOut", "spelledOutRarity", "wordsInNote", "defined", "definedHere"] as const),
] as const;

export const MEASURES: readonly Measure[] = [...OF_SPAN, ...OF_CANDIDATE];
export type Measure = (typeof OF_SPAN)[number] | (typeof OF_CANDIDATE)[number];

const AT = Object.fromEntries(MEASURES.map((name, index) => [name, index])) as Record<Measure, number>;

/** Measures that are not zero. */
export class Measured {
  count = 0;
  readonly measures: Uint8Array = new Uint8Array(MEASURES.length);
  readonly values: Float32Array = new Float32Array(MEASURES.length);

  add(measure: number, value: number | boolean): void {
    if (!value) return;
    this.measures[this.count] = measure;
    this.values[this.count++] = Number(value);
  }
}

/** Past the bound the score counts as it is, so that what a site teaches is never outweighed. */
const logOdds = (score: number): number => Math.max(-3, Math.min(3, score / 4));

export function roleOf({ form, priors }: Mention, candidate: number): number {
  if (candidate === priors.word) return 2;
  return candidate < form.count ? 0 : candidate === form.count ? 1 : 3;
}

/** How far the best listed sense, leaving one out, stands above an unlisted one. */
export function bestFit({ form }: Mention, scores: readonly number[], except = -1): number {
  let best = -Infinity;
  for (let n = 0; n < form.count; n++) if (n !== form.plain && n !== except) best = Math.max(best, scores[n]);
  return logOdds(best - scores[form.count] - 4);
}

/** Measures the mentions of one note. Each result is reused by the next call. */
export class Measurer {
  readonly #model: Model;
  readonly #note: Note;
  readonly #infersLocale: boolean;
  readonly #span = new Measured();
  readonly #candidate = new Measured();

  /** `infersLocale` is false when the site has set its own. */
  constructor(model: Model, note: Note, infersLocale: boolean) {
    this.#model = model;
    this.#note = note;
    this.#infersLocale = infersLocale;
  }

  ofSpan(fit: Fit, agreement: Agreement): Measured {
    const { mention } = fit;
    const { form, priors, first, last, written, signs } = mention;
    const { id, kind, limit } = this.#note.tokens;
    const flags = first === last ? this.#model.wordFlags[id[first]] : 0;
    const span = this.#span;
    span.count = 0;
    for (let sign = 0; signs >> sign; sign++) span.add(sign, (signs >> sign) & 1);
    span.add(AT.leftWord + fit.left, fit.left >= 0);
    span.add(AT.rightWord + fit.right, fit.right >= 0);
    span.add(AT.small + kind[first], kind[first] <= Id.MIXED);
    span.add(AT.amongCapitals, mention.isAmongCapitals);
    span.add(AT.oneLetter, written.length === 1);
    span.add(AT.length, Math.min(written.length, 7) / 2 - 1.5);
    span.add(AT.severalTokens, last > first);
    span.add(AT.ordinary, (flags & ORDINARY) !== 0);
    span.add(AT.properName, (flags & PROPER_NAME) !== 0);
    span.add(AT.clipped, (flags & CLIPPED) !== 0);
    span.add(AT.unseenWord, id[first] === Id.UNSEEN_WORD);
    span.add(
      AT.speakable,
      written.length > 3 && /^(?:[^aeiouy]{0,2}[aeiouy]+)+[^aeiouy]{0,3}$/i.test(written.slice(0, 8)),
    );
    span.add(AT.listedSo, priors.isListed);
    span.add(AT.notInLexicon, form.key === ANY_FORM.key);
    span.add(AT.listsWord, priors.word === form.plain);
    span.add(AT.openness, logOdds(2 * Math.log(priors.chances[form.count]) + 9));
    span.add(AT.senseCount, Math.log(form.count) / 2);
    span.add(AT.formLabels, Math.log1p(form.labels) / 3);
    span.add(AT.bestFit, bestFit(mention, fit.scores));
    span.add(AT.wordlike, logOdds(2 * fit.wordlike));
    span.add(AT.repeats, Math.min(2, Math.log(agreement.alike(mention)?.count ?? 1)));
    span.add(AT.density, (5 * agreement.abbreviations) / (limit + 20));
    span.add(AT.capitalsHabit, priors.capitals < 0 && agreement.capitals(mention));
    span.add(AT.contrasted, agreement.isContrasted(mention));
    if (mention.definition) this.#addDefinition(mention, mention.definition);
    return span;
  }

  ofCandidate({ mention, byWords, scores }: Fit, n: number, agreement: Agreement): Measured {
    const { form, priors, chances, definition } = mention;
    const measured = this.#candidate;
    measured.count = 0;
    measured.add(AT.sense + roleOf(mention, n), 1);
    if (n === definition?.candidate) {
      measured.add(AT.defined, 1);
      measured.add(AT.definedHere, definition.start === this.#note.tokens.start[mention.first]);
    }
    if (n >= priors.scores.length) return measured;
    measured.add(AT.prior, logOdds(priors.scores[n]));
    measured.add(AT.share, logOdds(Math.log(chances[n])));
    const alike = agreement.alike(mention);
    if (alike && alike.count > 1)
      measured.add(AT.agreement, (2 * (alike.chances[n] - chances[n])) / (alike.count - 0.5));
    if (n >= form.count) return measured;
    measured.add(AT.neighbours, logOdds(mention.scores[n] - priors.scores[n]));
    measured.add(AT.words, logOdds(2 * (byWords[n] - mention.scores[n])));
    measured.add(AT.vector, logOdds(2 * (scores[n] - byWords[n])));
    const { senses, spelledOut } = this.#note;
    const sense = form.firstSense + n;
    measured.add(AT.labels, senses.labels[sense] / 3);
    measured.add(AT.samples, senses.samples[sense] / 3);
    if (form.countries?.[n] && this.#infersLocale)
      measured.add(AT.country, 2 * form.countries[n] * agreement.country(mention));
    if (n === definition?.candidate) return measured;
    const share = spelledOut.shareOf(sense);
    const rarity = Math.min(2, senses.rarity[sense] / 8);
    measured.add(AT.wordsInNote, share * rarity);
    if (share === 1 && spelledOut.has(sense)) {
      measured.add(AT.spelledOut, 1);
      measured.add(AT.spelledOutRarity, rarity);
    }
    return measured;
  }

  #literatureAt(token: number): number {
    const { literature = [] } = this.#model.blend;
    const topic = this.#note.topicAt(token);
    return literature.reduce((sum, weight, d) => sum + weight * topic[d], 0);
  }

  #addDefinition({ form, priors, first, written }: Mention, definition: NonNullable<Mention["definition"]>): void {
    const span = this.#span;
    const start = this.#note.tokens.start[first];
    span.add(AT.hasDefinition, 1);
    span.add(AT.atDefinition, start === definition.start);
    span.add(AT.beforeDefinition, start < definition.start);
    span.add(AT.definesListed, definition.sense >= 0);
    span.add(AT.alignmentCost, definition.cost / 3);
    span.add(AT.looseDefinition, definition.guess === true);
    span.add(AT.usualDefinition, definition.isUsual);
    span.add(AT.definesConcept, definition.cui !== undefined);
    span.add(AT.capitalised, definition.capitalised);
    span.add(AT.names, definition.names);
    span.add(AT.otherInitial, definition.longForm[0].toLowerCase() !== written[0].toLowerCase());
    span.add(AT.otherDefinitions, Math.min(2, Math.log(this.#note.definitions || 1)));
    span.add(AT.literature, this.#literatureAt(first));
    span.add(AT.rivalLabels, Math.log1p(form.labels - (form.senses[definition.sense]?.labels ?? 0)) / 3);
    span.add(AT.rivalFit, definition.rivalFit);
    span.add(
      AT.rivalPrior,
      1 - priors.chances[priors.word] - priors.chances[form.count] - (priors.chances[definition.sense] ?? 0),
    );
  }
}
