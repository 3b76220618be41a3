// A reviewer may confirm or type anything, a patient's name included. So a correction teaches a model only a sense that
// the site has listed or labelled, that the model has, or that five patients' corrections share.
import { groupByKey, PLAIN_WORD } from "../../../language/lexicon/lexicon.ts";
import { findSense, type KnownSense } from "../../../language/lexicon/same-sense.ts";
import { wordingKey } from "../../../language/lexicon/wording.ts";
import type { Tokens } from "../../../language/text/tokens.ts";
import type { LabelledSample } from "../labelled-samples.ts";
import type { LabelledRow } from "./harvest.ts";
import { areEnoughPatients } from "./patients.ts";

export interface Label {
  row: LabelledRow;
  key: string;
  /** Without a closing dot or a plural s. */
  abbreviation: string;
  expansion: string;
}

const CAPITALISED_PAIR = /\p{Lu}\p{Ll}+\W+\p{Lu}/u;

const flattened = (text: string): string => text.toLowerCase().replace(/\s+/g, " ");

/** Whoever hands the page's corrections over as labels vouches for them, but will not have looked for names. */
export function mayNameSomeone({ place, sense, text }: LabelledSample): boolean {
  return place !== undefined && (CAPITALISED_PAIR.test(sense) || flattened(text).includes(flattened(sense)));
}

/** `listed` are the senses that the model has for these labels' form. */
function sharedOf(group: readonly Label[], listed: readonly KnownSense[], tokens: Tokens): Label[] {
  const corrections = group.filter(({ row }) => row.isCorrection);
  const byWording = Map.groupBy(corrections, ({ expansion }) => wordingKey(expansion));
  const vouched = new Set(group.flatMap(({ row, expansion }) => (row.isCorrection ? [] : expansion)));
  const senses = [...listed, ...vouched.values().map((expansion) => ({ expansion }))];
  return group.flatMap((label) => {
    const { row, expansion } = label;
    if (!row.isCorrection || expansion === PLAIN_WORD) return label;
    const known = senses[findSense(senses, [expansion], row.cuis?.[0], tokens)];
    // In the known words, since a label's words join the vocabulary even where its CUI names the sense.
    if (known) return { ...label, expansion: known.expansion };
    const patients = byWording.get(wordingKey(expansion))?.map((other) => other.row.patient);
    return areEnoughPatients(patients ?? []) ? label : [];
  });
}

/** The labels that may enter a model, in the words that they may enter it in. */
export function withoutOwnWordings(
  labels: readonly Label[],
  forms: readonly { key: string; senses: readonly KnownSense[] }[],
  tokens: Tokens,
): Label[] {
  const listed = new Map(forms.map(({ key, senses }) => [key, senses]));
  return [...groupByKey(labels)].flatMap(([key, group]) => sharedOf(group, listed.get(key) ?? [], tokens));
}
