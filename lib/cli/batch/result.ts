import type { Counts, Problem } from "../../documents/fhir/counts.ts";
import { problemOf } from "../../documents/fhir/counts.ts";
import type { Piece } from "../../documents/fhir/pieces.ts";
import type { Findings } from "../../review/report/findings.ts";

export interface Result {
  /** Absent when the piece is a whole file that could not be read. */
  bytes?: Uint8Array;
  problems: Problem[];
  counts?: Counts;
  findings?: Findings;
}

export type Task = (piece: Piece) => Result | Promise<Result>;

export function failure(error: unknown): Result {
  return { problems: [problemOf(error)] };
}
