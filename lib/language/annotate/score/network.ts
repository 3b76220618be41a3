import type { DecisionWeights } from "../../model/model.ts";
import { MEASURES, type Measured, ROLES } from "./measures.ts";

export const HIDDEN_UNITS = 16;
/** Each measure feeds the hidden units, and the score of each role directly. */
export const ROW: number = HIDDEN_UNITS + ROLES.length;
export const FIRST_OUTPUT: number = MEASURES.length * ROW;

const NOTHING = new Float64Array(ROW);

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
    this.#add(span, NOTHING, this.#ofSpan);
  }

  score(candidate: Inputs, role: number): number {
    const { weights, sums } = this;
    this.#add(candidate, this.#ofSpan, sums);
    const outputs = FIRST_OUTPUT + role * HIDDEN_UNITS;
    let score = sums[HIDDEN_UNITS + role];
    for (let unit = 0; unit < HIDDEN_UNITS; unit++) if (sums[unit] > 0) score += sums[unit] * weights[outputs + unit];
    return score;
  }

  /** Four units at a time, which keeps their sums out of memory. */
  #add({ count, measures, values }: Inputs, start: Float64Array, sums: Float64Array): void {
    const { weights } = this;
    for (let unit = 0; unit < ROW; unit += 4) {
      let a = start[unit];
      let b = start[unit + 1];
      let c = start[unit + 2];
      let d = start[unit + 3];
      for (let n = 0; n < count; n++) {
        const at = (measures[n] * ROW + unit) | 0;
        const value = values[n];
        a += value * weights[at];
        b += value * weights[at + 1];
        c += value * weights[at + 2];
        d += value * weights[at + 3];
      }
      sums[unit] = a;
      sums[unit + 1] = b;
      sums[unit + 2] = c;
      sums[unit + 3] = d;
    }
  }
}
