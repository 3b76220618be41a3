import type { Resource } from "@medplum/fhirtypes";
import { InputError } from "../../io/input-error.ts";
import { isBlank, numberedLines } from "../../io/lines.ts";
import { TOO_LONG, utf8Parts } from "../../io/utf8-parts.ts";
import { addCounts, type Counts, emptyCounts, type Problem, problemOf } from "./counts.ts";
import type { Patch } from "./patch.ts";
import { type Piece, parseDocument } from "./pieces.ts";
import { parseJsonResource, type ResourceSource } from "./source.ts";

/** What is to change in a resource, and what was found on the way. */
export interface Plan {
  /** For `ResourceSource.print`. It holds words from the note. */
  patch: Patch;
  counts: Counts;
  problems: Problem[];
}

/** `place` names the file, or the line, that the resource came from. `isCompact` says that it is JSON on one line. */
export type Planner = (resource: Resource, place: string, isCompact: boolean) => Plan | Promise<Plan>;

export interface Rewritten {
  bytes: Uint8Array;
  counts: Counts;
  problems: Problem[];
}

async function rewriteResource(
  source: ResourceSource,
  place: string,
  planner: Planner,
  result: Rewritten,
): Promise<Buffer[]> {
  try {
    const { patch, counts, problems } = await planner(source.resource, place, source.isCompact);
    const parts = utf8Parts((emit) => source.write(patch, emit));
    addCounts(result.counts, counts);
    for (const { severity, message } of problems) result.problems.push({ severity, message: `${place}: ${message}` });
    return parts;
  } catch (error) {
    if (error instanceof InputError) throw new InputError(`${place}: ${error.message}`);
    // JSON.parse takes any depth, and JSON.stringify does not.
    if (error instanceof RangeError && error.message.includes("call stack"))
      throw new InputError(`${place}: nested too deeply`);
    if (error instanceof RangeError && error.message === TOO_LONG) {
      throw new InputError(`${place}: the result would be too large to write`);
    }
    throw error;
  }
}

/** Rewrites each resource of a piece. A bad document is an error. A bad line passes through, and is reported. */
export async function rewritePiece(piece: Piece, planner: Planner): Promise<Rewritten> {
  const result: Rewritten = { bytes: piece.bytes, counts: emptyCounts(), problems: [] };
  const output: Buffer[][] = [];
  if (piece.firstLine === undefined) {
    for (const source of await parseDocument(piece))
      output.push(await rewriteResource(source, piece.name, planner, result));
  } else if (isBlank(piece.bytes)) return result;
  else {
    for (const line of numberedLines({ ...piece, firstLine: piece.firstLine }, piece.name)) {
      try {
        if (line.isBlank()) output.push([line.bytes()]);
        else
          output.push(await rewriteResource(parseJsonResource(line.text(), line.place), line.place, planner, result));
      } catch (error) {
        result.problems.push(problemOf(error));
        output.push([line.bytes()]);
      }
    }
  }
  result.bytes = Buffer.concat(output.flat());
  return result;
}
