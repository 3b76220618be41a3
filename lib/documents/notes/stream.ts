import type { ByteSource } from "../../io/byte-source.ts";
import { InputError } from "../../io/input-error.ts";
import type { Counts, Problem } from "../fhir/counts.ts";
import { piecesOf } from "../fhir/pieces.ts";
import { type Planner, rewritePiece } from "../fhir/rewrite.ts";
import { stripResource } from "../fhir/strip.ts";
import { type EnrichOptions, planEnrichment } from "./enrich.ts";

export interface StreamOptions {
  /** What messages call the input. */
  name: string;
  /** Told of each bad narrative and each bad line. Without it, a bad line is thrown once the rest has been written. */
  onProblem?(problem: Problem): void;
  /** Told the counts of each stretch of the input, which `addCounts` totals. */
  onCounts?(counts: Counts): void;
}

/** Applies any plan to each resource of a stream, and changes no other byte. */
async function* rewriteStream(
  source: ByteSource,
  planner: Planner,
  options: StreamOptions,
): AsyncGenerator<Uint8Array> {
  let unheard: Problem | undefined;
  for await (const piece of piecesOf(source, options.name)) {
    const { bytes, counts, problems } = await rewritePiece(piece, planner);
    if (options.onProblem) for (const problem of problems) options.onProblem(problem);
    else unheard ??= problems.find(({ severity }) => severity === "error");
    options.onCounts?.(counts);
    yield bytes;
  }
  if (unheard) throw new InputError(unheard.message);
}

/** FHIR JSON, NDJSON or XML in, gzipped or not. The same form out, as UTF-8 and not compressed. */
export function enrichStream(source: ByteSource, options: EnrichOptions & StreamOptions): AsyncGenerator<Uint8Array> {
  return rewriteStream(source, (resource, _, isForJson) => planEnrichment(resource, options, isForJson), options);
}

export function stripStream(source: ByteSource, options: StreamOptions): AsyncGenerator<Uint8Array> {
  return rewriteStream(source, stripResource, options);
}
