import { rewritePiece } from "../../documents/fhir/rewrite.ts";
import { stripResource } from "../../documents/fhir/strip.ts";
import { OUTCOMES } from "../../documents/narrative/outcome.ts";
import { type NoteFinding, planEnrichment } from "../../documents/notes/enrich.ts";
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
  /** Set to write a table in place of the resources. */
  table?: { colour: boolean };
}

export const stripTask: Task = (piece) => rewritePiece(piece, stripResource);

export async function enrichTask({
  annotator: recipe,
  allowRestricted,
  tags,
  report,
  table,
}: EnrichJob): Promise<Task> {
  const options = { annotator: await annotatorFrom(recipe), allowRestricted, tags };
  if (!report && !table)
    return (piece) => rewritePiece(piece, (resource, _, isForJson) => planEnrichment(resource, options, isForJson));
  return async (piece) => {
    const findings = emptyFindings(options.annotator.modelVersion);
    let tables = "";
    const result = await rewritePiece(piece, (resource, place) =>
      planEnrichment(resource, {
        ...options,
        onNote({ label, title, narratives }: NoteFinding): void {
          const name = `${place}: ${label}`;
          if (report) addNote(findings, { label: name, title, narratives });
          if (table) tables += noteTable(title ? `${name} (${title})` : name, narratives, table.colour);
        },
      }),
    );
    return { ...result, bytes: table ? Buffer.from(tables) : result.bytes, findings: report ? findings : undefined };
  };
}

function noteTable(heading: string, narratives: NoteFinding["narratives"], colour: boolean): string {
  const passages = narratives.flatMap((narrative) => narrative.passages);
  const remarks = narratives.flatMap(({ path, outcome }) =>
    outcome === "read" ? [] : [`${path}: not read: ${OUTCOMES[outcome]}`],
  );
  return mentionTable(heading, passages, { colour, remarks });
}
