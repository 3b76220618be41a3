import type { Blend } from "../../model/model.ts";

/**
 * What a sense's prior adds to its score is a weighted sum of these. The plain word and the unlisted sense have
 * terms of their own: their priors rest on letter case and on review, and not on guessed frequencies.
 */
export const PRIOR_MEASURES = ["log", "plain", "plainOdds", "unlisted"] as const;

/** `chances` has one for each sense and a last for an unlisted one. */
export function priorMeasures(chances: readonly number[], sense: number, plain: number): number[] {
  const chance = chances[sense];
  const log = Math.log(chance);
  const [isPlain, isUnlisted] = [Number(sense === plain), Number(sense === chances.length - 1)];
  return [log, isPlain, isPlain && log - Math.log1p(-chance), isUnlisted];
}

export function priorScores(chances: readonly number[], plain: number, { prior }: Blend): number[] {
  return chances.map((chance, sense) =>
    chance === 0
      ? -Infinity
      : priorMeasures(chances, sense, plain).reduce((sum, value, m) => sum + value * prior[PRIOR_MEASURES[m]], 0),
  );
}
