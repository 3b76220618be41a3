import type { Blend } from "../../model/model.ts";

/**
 * What a sense's prior adds to its score is a weighted sum of these. The plain word and the unlisted sense have
 * terms of their own: their priors rest on letter case and on review, and not on guessed frequencies.
 */
export const PRIOR_MEASURES = ["log", "plain", "plainOdds", "unlisted", "word"] as const;

/** `chances` has one for each sense and then for an unlisted one and for the plain word that is not listed. */
export function priorMeasures(chances: readonly number[], sense: number, plain: number): number[] {
  const chance = chances[sense];
  const log = Math.log(chance);
  const [isPlain, isUnlisted, isWord] = [plain, chances.length - 2, chances.length - 1].map((n) => Number(sense === n));
  return [log, isPlain, isPlain && log - Math.log1p(-chance), isUnlisted, isWord];
}

export function priorScores(chances: readonly number[], plain: number, { prior }: Blend): number[] {
  return chances.map((chance, sense) =>
    chance === 0
      ? -Infinity
      : priorMeasures(chances, sense, plain).reduce(
          (sum, value, m) => sum + value * (prior[PRIOR_MEASURES[m]] ?? 0),
          0,
        ),
  );
}
