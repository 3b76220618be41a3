import type { DecisionWeights } from "../../model/model.ts";
import { MEASURES, type Measured, ROLES } from "./measures.ts";

export const HIDDEN_UNITS = 16;
/** Each measure feeds the hidden units, and the score of each role directly. */
export const ROW: number = HIDDEN_UNITS + ROLES.length;
export const FIRST_OUTPUT: number = MEASURES.length * ROW;

export type Inputs = Pick<Measured, "count" | "measures" | "values">;

/** One hidden layer of rectified units, shared by all forms. It gives what to add to a candidate's score. */
export class Network {
  /** A row for each measure, and then the outputs of each role. */
  readonly weights: Float64Array = new Float64Array(FIRST_OUTPUT + ROLES.length * HIDDEN_UNITS);
  /** What the last candidate's measures and those of its span add up to. */
  readonly sums: Float64Array = new Float64Array(ROW);
  readonly #ofSpan = new Float64Array(ROW);

  /** A measure that the weights do not name counts for nothing. */
  constructor({ inputs, outputs }: DecisionWeights) {
    for (const [index, name] of MEASURES.entries()) this.weights.set(inputs[name] ?? [], index * ROW);
    this.weights.set(outputs.flat(), FIRST_OUTPUT);
  }

  readSpan(span: Inputs): void {
    this.#add(span, this.#ofSpan.fill(0));
  }

  score(candidate: Inputs, role: number): number {
    const { weights, sums } = this;
    for (let unit = 0; unit < ROW; unit++) sums[unit] = this.#ofSpan[unit];
    this.#add(candidate, sums);
    const outputs = FIRST_OUTPUT + role * HIDDEN_UNITS;
    let score = sums[HIDDEN_UNITS + role];
    for (let unit = 0; unit < HIDDEN_UNITS; unit++) if (sums[unit] > 0) score += sums[unit] * weights[outputs + unit];
    return score;
  }

  #add({ count, measures, values }: Inputs, sums: Float64Array): void {
    const { weights } = this;
    for (let n = 0; n < count; n++) {
      const row = measures[n] * ROW;
      const value = values[n];
      for (let unit = 0; unit < ROW; unit++) sums[unit] += value * weights[row + unit];
    }
  }
}
