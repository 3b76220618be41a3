// One form that fails the gate must not keep the site's other teaching out of use.
import { shortFormKey } from "../../language/lexicon/short-form.ts";
import { compileModel, readDraft } from "../../language/model/draft.ts";
import type { Model } from "../../language/model/model.ts";
import { parseModel } from "../../language/model/model-file.ts";
import type { Candidate } from "./candidate.ts";
import type { Examiner, Question } from "./examiner.ts";
import type { Check } from "./gate.ts";

export interface Remainder {
  candidate: Candidate;
  checks: Check[];
  /** The forms that were set aside. */
  forms: string[];
}

interface Means {
  current: Examiner;
  /** The base model with the site's lexicons. */
  untrained: Model;
  gate(model: Model): Promise<Check[]>;
}

const offendersIn = (checks: readonly Check[]): string[] => checks.flatMap(({ worseOn }) => worseOn);

/** Puts forms back as they were before any note or label. Training only adds words, so their weights still hold. */
function untaught(candidate: Candidate, untrained: Model, forms: readonly string[]): Candidate {
  const keys = new Set(forms.map(shortFormKey));
  const before = Map.groupBy(readDraft(untrained).forms, ({ key }) => key);
  const draft = readDraft(candidate.model);
  draft.forms = draft.forms.flatMap((form) => (keys.has(form.key) ? (before.get(form.key) ?? []) : form));
  const bytes = compileModel(draft);
  const model = parseModel(bytes, "the trained model");
  return {
    ...candidate,
    bytes,
    model,
    training: candidate.training && { ...candidate.training, version: model.version },
  };
}

/**
 * A candidate that passes, without what the refused one learned of its offending forms. Labels that the live model
 * agrees with are kept if they can be, so that a form does not lose its earlier teaching to one wrong label.
 */
export async function setAside(
  refused: Candidate,
  failed: readonly Check[],
  { current, untrained, gate }: Means,
): Promise<Remainder | undefined> {
  const forms = offendersIn(failed);
  const keys = new Set(forms.map(shortFormKey));
  const offends = ({ text, start, end }: Question): boolean => keys.has(current.formKeyOf(text.slice(start, end)));
  if (forms.length === 0 || refused.restsOn(offends)) return undefined;
  const isDisputed = (label: Question): boolean => offends(label) && !current.answer(label).isRight;
  const { taught, corrections } = refused.labels;
  let candidate = [...taught, ...corrections].some(isDisputed) ? await refused.without(isDisputed) : refused;
  let checks = candidate === refused ? [...failed] : await gate(candidate.model);
  const left = offendersIn(checks);
  if (left.length > 0) {
    candidate = untaught(candidate, untrained, left);
    checks = await gate(candidate.model);
  }
  return checks.every(({ passed }) => passed)
    ? { candidate, checks, forms: [...new Set([...forms, ...left])] }
    : undefined;
}
