import { PRIOR_MEASURES, priorMeasures } from "../../../language/annotate/detect/prior-scores.ts";
import type { Blend } from "../../../language/model/model.ts";
import { type Choice, fitLogit } from "../logit.ts";
import { compare, LIKENESSES, type Profile } from "../profile.ts";
import { blendName, SAMPLE_KINDS, type SampleKind } from "../sample-kinds.ts";
import type { Sighting } from "./sightings.ts";

export type SenseProfiles = Record<SampleKind, Profile>;

const namesFor = (isPlain: boolean): string[] =>
  SAMPLE_KINDS.flatMap((kind) => LIKENESSES.map((likeness) => blendName(kind, likeness, isPlain)));
const NAMES = namesFor(false);
const PLAIN_NAMES = namesFor(true);
/** A light pull to the recipe's starting weights, which stand alone when there are no labels. */
const PENALTY = 2;

/** The choice that a sighting stands for. `profiles` must not have seen it. */
export function choiceOf({ label, weight, context, priors, plain }: Sighting, profiles: SenseProfiles[]): Choice {
  const possible = [...priors.keys()].filter((n) => priors[n] > 0);
  const measures = possible.map((n) => {
    const values = new Float64Array(PRIOR_MEASURES.length + (n === plain ? 2 : profiles[n] ? 1 : 0) * NAMES.length);
    values.set(priorMeasures(priors, n, plain));
    for (const [k, kind] of profiles[n] ? SAMPLE_KINDS.entries() : [])
      values.set(compare(profiles[n][kind], context), PRIOR_MEASURES.length + k * LIKENESSES.length);
    // The plain word's weights are fitted as differences from the others'.
    if (n === plain) values.copyWithin(PRIOR_MEASURES.length + NAMES.length, PRIOR_MEASURES.length);
    return values;
  });
  return { label: possible.indexOf(label), weight, offsets: [], measures };
}

/** Weighs the prior and each kind of profile by maximum likelihood. */
export function fitBlend(start: Blend, choices: readonly Choice[]): Blend {
  const initial = [
    ...PRIOR_MEASURES.map((name) => start.prior[name] ?? 0),
    ...NAMES.map((name) => start.profile[name] ?? 0),
    ...NAMES.map(() => 0),
  ];
  const started = choices.map((choice) => ({
    ...choice,
    offsets: choice.measures.map((values) => initial.reduce((sum, weight, m) => sum + weight * (values[m] ?? 0), 0)),
  }));
  const changes = fitLogit(started, { penalties: new Float64Array(initial.length).fill(PENALTY), featureCount: 0 });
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
