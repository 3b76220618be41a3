import type { Piece } from "../../documents/fhir/pieces.ts";
import { rewritePiece } from "../../documents/fhir/rewrite.ts";
import { stripResource } from "../../documents/fhir/strip.ts";
import { causeInWords } from "../../documents/narrative/outcome.ts";
import { type NoteFinding, planEnrichment } from "../../documents/notes/enrich.ts";
import { asDocumentReference, type NotePiece } from "../../documents/notes/note-format.ts";
import { enrichPiece } from "../../documents/notes/stream.ts";
import { addNote, emptyFindings } from "../../review/report/findings.ts";
import { mentionTable } from "../terminal/mention-table.ts";
import { type AnnotatorRecipe, annotatorFrom } from "./annotator-recipe.ts";
import type { Task } from "./result.ts";

export interface EnrichJob {
  task: "enrich";
  annotator: AnnotatorRecipe;
  allowRestricted: boolean;
  tags: boolean;
  /** Whether to gather findings for a report. */
  report: boolean;
  /** The pieces may be of any note file, and give no resources. */
  isReportOnly?: boolean;
  /** Set to write a table in place of the resources. */
  table?: { colour: boolean };
}

export const stripTask: Task = (piece) => rewritePiece(piece, stripResource);

function asFhirPiece(piece: NotePiece): Piece {
  const { name, bytes, format } = piece;
  return format ? { name, bytes: Buffer.from(JSON.stringify(asDocumentReference(bytes, format))) } : piece;
}

export async function enrichTask({
  annotator: recipe,
  allowRestricted,
  tags,
  report,
  isReportOnly,
  table,
}: EnrichJob): Promise<Task> {
  const options = { annotator: await annotatorFrom(recipe), allowRestricted, tags };
  if (!report && !table) return (piece) => enrichPiece(piece, options);
  return async (piece: NotePiece) => {
    const findings = emptyFindings(options.annotator.modelVersion);
    let tables = "";
    const result = await rewritePiece(asFhirPiece(piece), (resource, place) =>
      planEnrichment(resource, {
        ...options,
        onNote({ label, title, narratives }: NoteFinding): void {
          const name = piece.format ? place : `${place}: ${label}`;
          if (report) addNote(findings, { label: name, title, narratives });
          if (table) tables += noteTable(title ? `${name} (${title})` : name, narratives, table.colour);
        },
      }),
    );
    return {
      ...result,
      bytes: table || isReportOnly ? Buffer.from(tables) : result.bytes,
      findings: report ? findings : undefined,
    };
  };
}

function noteTable(heading: string, narratives: NoteFinding["narratives"], colour: boolean): string {
  const passages = narratives.flatMap((narrative) => narrative.passages);
  const remarks = narratives.flatMap((narrative) =>
    narrative.outcome === "read" ? [] : [`${narrative.path}: not read: ${causeInWords(narrative)}`],
  );
  return mentionTable(heading, passages, { colour, remarks });
}
