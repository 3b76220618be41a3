import type { ByteSource } from "../../io/byte-source.ts";
import { InputError } from "../../io/input-error.ts";
import type { Counts, Problem } from "../fhir/counts.ts";
import { type FhirObject, objectOf, stringOf } from "../fhir/elements.ts";
import { narrativeElements } from "../fhir/notes.ts";
import { type Piece, piecesOf } from "../fhir/pieces.ts";
import { type Planner, type Rewritten, rewritePiece } from "../fhir/rewrite.ts";
import { stripResource } from "../fhir/strip.ts";
import { parseMediaType } from "../narrative/format.ts";
import { type EnrichOptions, planEnrichment } from "./enrich.ts";

export interface StreamOptions {
  /** What messages call the input. */
  name: string;
  /** Told of each bad narrative and each bad line. Without it, a bad line is thrown once the rest has been written. */
  onProblem?(problem: Problem): void;
  /** Told the counts of each block of the input. */
  onCounts?(counts: Counts): void;
}

const BOUNDED_FORMATS = new Set<unknown>(["plain", "html", "xhtml", "rtf"]);

/** Whether reading it fetches nothing and unpacks nothing, so that its own size bounds the work. */
function isSelfContained(resource: object): boolean {
  if ("entry" in resource || "contained" in resource) return false;
  return narrativeElements(resource as FhirObject).every((element) => {
    if (element.kind !== "attachment") return true;
    const { data, contentType } = objectOf(element.attachment);
    return stringOf(data) && typeof contentType === "string" && BOUNDED_FORMATS.has(parseMediaType(contentType).format);
  });
}

export function enrichPiece(piece: Piece, options: EnrichOptions): Promise<Rewritten> {
  const planner: Planner = (resource, _, isCompact) => planEnrichment(resource, options, isCompact);
  // Whoever is shown the notes sees them in order.
  return rewritePiece(piece, planner, options.onNote ? undefined : isSelfContained);
}

/** Applies any plan to each resource of a stream, and changes no other byte. */
async function* rewriteStream(
  source: ByteSource,
  rewrite: (piece: Piece) => Promise<Rewritten>,
  options: StreamOptions,
): AsyncGenerator<Uint8Array> {
  let unheard: Problem | undefined;
  for await (const piece of piecesOf(source, options.name)) {
    const { bytes, counts, problems } = await rewrite(piece);
    if (options.onProblem) for (const problem of problems) options.onProblem(problem);
    else unheard ??= problems.find(({ severity }) => severity === "error");
    options.onCounts?.(counts);
    yield bytes;
  }
  if (unheard) throw new InputError(unheard.message);
}

/** FHIR JSON, NDJSON or XML in, gzipped or not. The same form out, as UTF-8 and not compressed. */
export function enrichStream(source: ByteSource, options: EnrichOptions & StreamOptions): AsyncGenerator<Uint8Array> {
  return rewriteStream(source, (piece) => enrichPiece(piece, options), options);
}

export function stripStream(source: ByteSource, options: StreamOptions): AsyncGenerator<Uint8Array> {
  return rewriteStream(source, (piece) => rewritePiece(piece, stripResource), options);
}
