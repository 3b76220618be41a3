// Is one model worse than another on the same mentions? A paired test: with d the credit lost on each mention,
// chance alone spreads the sum of d by the root of the sum of d². For credits of 0 and 1 this is McNemar's test.
import type { Answer, Examiner, Question } from "./examiner.ts";

/** A loss counts when it passes all three. */
export interface Tolerance {
  mentions: number;
  share: number;
  spreads: number;
}

export interface Standard {
  credit(answer: Answer): number;
  /** Absent where only single abbreviations are judged. */
  overall?: Tolerance;
  eachForm: Tolerance;
}

export const firstChoice = ({ isRight }: Answer): number => Number(isRight);

/** Near the chance given to the right sense. A close call that tips over costs little, and lost certainty shows. */
export const belief = ({ isRight, confidence }: Answer): number =>
  isRight ? confidence : Math.min(confidence, 1 - confidence);

export function isWorse(
  questions: readonly Question[],
  before: Examiner,
  after: Examiner,
  credit: Standard["credit"],
  { mentions, share, spreads }: Tolerance,
): boolean {
  let [loss, squares] = [0, 0];
  for (const question of questions) {
    const lost = credit(before.answer(question)) - credit(after.answer(question));
    loss += lost;
    squares += lost * lost;
  }
  return loss >= Math.max(mentions, share * questions.length, spreads * Math.sqrt(squares));
}

export function accuracyOn(questions: readonly Question[], examiner: Examiner): number {
  const right = questions.filter((question) => examiner.answer(question).isRight).length;
  return Number((right / questions.length).toFixed(4));
}
