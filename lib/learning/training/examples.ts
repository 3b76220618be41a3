import type { Mention } from "../../language/annotate/detect/mention.ts";
import type { Reader } from "../../language/annotate/reader.ts";
import type { ContextValues } from "../../language/annotate/score/context.ts";

/** All that the scorer sees around a mention of the note that the reader holds. */
export function contextOf({ note, decider: { scorer } }: Reader, mention: Mention): ContextValues {
  scorer.fit(note, mention);
  return scorer.context.copy();
}

/** The chance of each of a form's senses, and then that of all the candidates that have no weights. */
export const sensesAndRest = (chances: readonly number[], senseCount: number): number[] => [
  ...chances.slice(0, senseCount),
  chances.slice(senseCount).reduce((sum, chance) => sum + chance),
];
