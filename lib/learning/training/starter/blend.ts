import { PRIOR_MEASURES, priorMeasures } from "../../../language/annotate/detect/prior-scores.ts";
import type { Blend } from "../../../language/model/model.ts";
import type { LabelledExample } from "../examples.ts";
import { groupByForm } from "../labelled-weights.ts";
import { type Choice, fitLogit } from "../logit.ts";
import { applyWeights, MEASURES, type Profile } from "../profile.ts";
import { measureName, SAMPLE_KINDS, type SampleKind } from "../sample-kinds.ts";

export type SenseProfiles = Record<SampleKind, Profile>;

const namesFor = (isPlain: boolean): string[] =>
  SAMPLE_KINDS.flatMap((kind) => MEASURES.map((measure) => measureName(kind, measure, isPlain)));
const NAMES = namesFor(false);
const PLAIN_NAMES = namesFor(true);
const NOTHING = NAMES.map(() => 0);
/** A light pull to the recipe's starting weights, which stand alone when there are no labels. */
const PENALTY = 2;
/** So that the few commonest forms do not set the weights for all. */
const FULL_WEIGHT_EXAMPLES = 40;

/**
 * Weighs the kinds of evidence by maximum likelihood on labelled mentions that no profile has seen.
 * This is also what calibrates the confidence.
 */
export function fitBlend(
  start: Blend,
  examples: readonly LabelledExample[],
  profilesOf: (form: number) => SenseProfiles[],
): Blend {
  // The plain word's weights are fitted as differences from the others'.
  const initial = [
    ...PRIOR_MEASURES.map((name) => start.prior[name] ?? 0),
    ...NAMES.map((name) => start.profile[name] ?? 0),
    ...NOTHING,
  ];
  const choices = [...groupByForm(examples)].flatMap(([form, group]) => {
    const profiles = profilesOf(form);
    const share = Math.min(1, Math.sqrt(FULL_WEIGHT_EXAMPLES / group.length));
    return group.map(({ label, weight, context, priors, plain }): Choice => {
      const measures = priors.map((_, n) => {
        const ofProfiles = profiles[n]
          ? SAMPLE_KINDS.flatMap((kind) => MEASURES.map((measure) => applyWeights(profiles[n][kind][measure], context)))
          : NOTHING;
        return [...priorMeasures(priors, n, plain), ...ofProfiles, ...(n === plain ? ofProfiles : NOTHING)];
      });
      const offsets = measures.map((values) => values.reduce((sum, value, m) => sum + value * initial[m], 0));
      return { label, weight: weight * share, offsets, measures };
    });
  });
  const changes = fitLogit(choices, { penalties: new Float64Array(initial.length).fill(PENALTY), featureCount: 0 });
  const fitted = initial.map((weight, m) => weight + changes[m]);
  const named = (names: readonly string[], weights: readonly number[]): Record<string, number> =>
    Object.fromEntries(names.map((name, m) => [name, Number(weights[m].toFixed(4))]));
  const ofProfiles = fitted.slice(PRIOR_MEASURES.length);
  const ofPlain = NAMES.map((_, m) => ofProfiles[m] + ofProfiles[NAMES.length + m]);
  return {
    ...start,
    prior: named(PRIOR_MEASURES, fitted),
    profile: { ...named(NAMES, ofProfiles), ...named(PLAIN_NAMES, ofPlain) },
  };
}
