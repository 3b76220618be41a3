import { addWeights, noWeights, type SenseWeights } from "../../language/model/draft.ts";
import type { Blend } from "../../language/model/model.ts";
import { MEASURES, type Profile } from "./profile.ts";

/** Where a sense's samples come from. Each kind has its own profile, since they deserve different trust. */
export const SAMPLE_KINDS = ["longForms", "written", "mentions"] as const;
export type SampleKind = (typeof SAMPLE_KINDS)[number];

/** A plain word has no topic, so its profiles have weights of their own. */
export const measureName = (kind: SampleKind, measure: string, isPlain: boolean): string =>
  `${isPlain ? "plain." : ""}${kind}.${measure}`;

/** One profile as the scorer holds it. */
export function blendProfile(profile: Profile, kind: SampleKind, blend: Blend, isPlain = false): SenseWeights {
  const sum = noWeights();
  for (const measure of MEASURES)
    addWeights(sum, profile[measure], blend.profile[measureName(kind, measure, isPlain)] ?? 0);
  return sum;
}
