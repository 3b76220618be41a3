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
  const isPlain = Number(sense === plain);
  const fromEnd = chances.length - sense;
  return [log, isPlain, isPlain && log - Math.log1p(-chance), Number(fromEnd === 2), Number(fromEnd === 1)];
}

export function priorScores(chances: readonly number[], plain: number, { prior }: Blend): number[] {
  const weights = PRIOR_MEASURES.map((name) => prior[name] ?? 0);
  return chances.map((chance, sense) =>
    chance === 0
      ? -Infinity
      : priorMeasures(chances, sense, plain).reduce((sum, value, m) => sum + value * weights[m], 0),
  );
}
