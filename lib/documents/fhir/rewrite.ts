import type { Resource } from "@medplum/fhirtypes";
import { InputError } from "../../io/input-error.ts";
import { type BlockLine, isBlank, numberedLines } from "../../io/lines.ts";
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

/**
 * How many lines go through each step together. A step's code and tables then stay in the processor's caches, which
 * saves a third of what a short note costs beyond annotating it.
 */
const LINES_TOGETHER = 32;

/** Gives bad input its place. Any other error is returned as it is. */
function placed(error: unknown, place: string): unknown {
  if (error instanceof InputError) return new InputError(`${place}: ${error.message}`);
  if (!(error instanceof RangeError)) return error;
  // JSON.parse takes any depth, and JSON.stringify does not.
  if (error.message.includes("call stack")) return new InputError(`${place}: nested too deeply`);
  return error.message === TOO_LONG ? new InputError(`${place}: the result would be too large to write`) : error;
}

function write(
  source: ResourceSource,
  { patch, counts, problems }: Plan,
  place: string,
  result: Rewritten,
): Uint8Array[] {
  const parts = utf8Parts((emit) => source.write(patch, emit));
  addCounts(result.counts, counts);
  for (const { severity, message } of problems) result.problems.push({ severity, message: `${place}: ${message}` });
  return parts;
}

/** A line on its way. One that is blank or bad has no `plan` in the end, and passes through. */
interface Work {
  line: BlockLine;
  source?: ResourceSource;
  plan?: Plan;
  problem?: Problem;
}

function parseLine(line: BlockLine): Work {
  const work: Work = { line, source: undefined, plan: undefined, problem: undefined };
  try {
    if (!line.isBlank()) work.source = parseJsonResource(line.text(), line.place);
  } catch (error) {
    work.problem = problemOf(error);
  }
  return work;
}

function takeLines(lines: Iterator<BlockLine>): Work[] {
  const group: Work[] = [];
  while (group.length < LINES_TOGETHER) {
    const { done, value } = lines.next();
    if (done) break;
    group.push(parseLine(value));
  }
  return group;
}

async function planLine(work: Work, planner: Planner): Promise<void> {
  const { line, source } = work;
  try {
    work.plan = source && (await planner(source.resource, line.place, source.isCompact));
  } catch (error) {
    work.problem = problemOf(placed(error, line.place));
  }
}

function writeLine({ line, source, plan, problem }: Work, result: Rewritten): Uint8Array[] {
  try {
    if (source && plan) return write(source, plan, line.place, result);
    if (problem) result.problems.push(problem);
  } catch (error) {
    result.problems.push(problemOf(placed(error, line.place)));
  }
  return [line.bytes()];
}

/**
 * Rewrites each resource of a piece. A bad document is an error. A bad line passes through, and is reported.
 * Resources are planned one after another, except lines that `mayOverlap`.
 */
export async function rewritePiece(
  piece: Piece,
  planner: Planner,
  mayOverlap?: (resource: Resource) => boolean,
): Promise<Rewritten> {
  const { name, bytes, firstLine } = piece;
  const result: Rewritten = { bytes, counts: emptyCounts(), problems: [] };
  const output: Uint8Array[][] = [];
  if (firstLine === undefined) {
    for (const source of await parseDocument(piece)) {
      try {
        output.push(write(source, await planner(source.resource, name, source.isCompact), name, result));
      } catch (error) {
        throw placed(error, name);
      }
    }
  } else if (isBlank(bytes)) return result;
  else {
    const lines = numberedLines({ bytes, firstLine }, name);
    for (let group = takeLines(lines); group.length > 0; group = takeLines(lines)) {
      const overlap = mayOverlap && group.every(({ source }) => !source || mayOverlap(source.resource));
      if (overlap) await Promise.all(group.map((work) => planLine(work, planner)));
      for (const work of group) {
        if (!overlap) await planLine(work, planner);
        output.push(writeLine(work, result));
        work.plan = undefined;
      }
    }
  }
  result.bytes = Buffer.concat(output.flat());
  return result;
}
