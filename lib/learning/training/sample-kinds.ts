import { noWeights, type SenseWeights } from "../../language/model/draft.ts";
import type { Blend } from "../../language/model/model.ts";
import { LIKENESSES, likenessOf, type Profile, VECTOR } from "./profile.ts";

/** Where a sense's samples come from. Each kind has its own profile, since they deserve different trust. */
export const SAMPLE_KINDS = ["longForms", "written", "mentions", "notes"] as const;
export type SampleKind = (typeof SAMPLE_KINDS)[number];

/** A plain word has no topic, so its profiles have weights of their own. */
export const blendName = (kind: SampleKind, likeness: string, isPlain: boolean): string =>
  `${isPlain ? "plain." : ""}${kind}.${likeness}`;

/** Adds a profile, as the scorer holds it, to a sense's weights. */
export function blendProfile(
  profile: Profile,
  kind: SampleKind,
  blend: Blend,
  isPlain = false,
  sum: SenseWeights = noWeights(),
): SenseWeights {
  const factors = LIKENESSES.map((likeness) => blend.profile[blendName(kind, likeness, isPlain)] ?? 0);
  const { biases, features, weights, vector } = profile;
  for (let n = 0; n < biases.length; n++) sum.bias += factors[n] * biases[n];
  for (let n = 0; n < features.length; n++)
    sum.weights.set(features[n], (sum.weights.get(features[n]) ?? 0) + factors[likenessOf(features[n])] * weights[n]);
  for (let d = 0; d < vector.length; d++) sum.vector[d] += factors[VECTOR] * vector[d];
  return sum;
}
