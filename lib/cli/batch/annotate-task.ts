import type { Problem } from "../../documents/fhir/counts.ts";
import { storedEntries } from "../../documents/fhir/stored.ts";
import { type AnnotatedPassage, annotatePassages } from "../../documents/narrative/narrative.ts";
import { withCorrections } from "../../documents/notes/corrections.ts";
import { copyHeading, copyOfPassages } from "../../documents/notes/note-copy.ts";
import { type FileNote, notesOfPiece, problemWith } from "../../documents/notes/note-file.ts";
import { MentionLimitError } from "../../io/limits.ts";
import { utf8Parts } from "../../io/utf8-parts.ts";
import type { Abbreviation } from "../../language/annotate/abbreviation.ts";
import { expandText } from "../../language/views/expand-text.ts";
import type { CopyFormat } from "../../language/views/reading-copy.ts";
import { mentionTable } from "../terminal/mention-table.ts";
import { type AnnotatorRecipe, annotatorFrom } from "./annotator-recipe.ts";
import type { Task } from "./result.ts";

export interface AnnotateJob {
  task: "annotate";
  annotator: AnnotatorRecipe;
  format: "table" | "json" | "csv" | "text" | "text-json";
  /** What the text is. The default has every resolved expansion inline. */
  readingCopy?: CopyFormat;
  alternatives: boolean;
  allowRestricted: boolean;
  colour: boolean;
  isTerminal: boolean;
}

/** Printing waits for this many, so that the annotator stays in the processor's caches from one note to the next. */
const MENTIONS_TOGETHER = 500;

/** One narrative with its abbreviations. The offsets of `mentions` index the narrative's text. */
interface Answer {
  note: FileNote;
  path: string;
  passages: AnnotatedPassage[];
  mentions: Abbreviation[];
}

function jsonLine(
  { note: { id, idJson = JSON.stringify(id) }, path }: Pick<Answer, "note" | "path">,
  members: object,
): string {
  return `{"id":${idJson},${path && `"path":${JSON.stringify(path)},`}${JSON.stringify(members).slice(1)}\n`;
}

const titleOf = ({ note, path }: Answer): string => note.id + path.replace(/^\w+/, "");

function textOf({ passages }: Answer, readingCopy: CopyFormat | undefined): string {
  if (readingCopy) return copyOfPassages(passages, readingCopy);
  return passages.map(({ text, mentions }) => expandText(text, mentions)).join("\n");
}

async function printerFor({
  format,
  readingCopy,
  alternatives,
  colour,
  isTerminal,
}: AnnotateJob): Promise<(answer: Answer) => string> {
  switch (format) {
    case "table":
      return (answer) => mentionTable(titleOf(answer), answer.passages, { colour, alternatives });
    case "json":
      return (answer) => jsonLine(answer, { abbreviations: answer.mentions });
    case "text-json":
      return (answer) => jsonLine(answer, { text: textOf(answer, readingCopy) });
    case "text":
      return (answer) => {
        const own = textOf(answer, readingCopy);
        if (readingCopy === "html") return `${copyHeading(titleOf(answer))}${own}\n`;
        // One narrative of a resource must not run into the next.
        const text = answer.path ? `${own.trimEnd()}\n\n` : own;
        // A note's control characters must not drive the terminal.
        return isTerminal ? text.replace(/[^\P{Cc}\t\n]/gu, "") : text;
      };
    case "csv": {
      const { csvRows } = await import("../terminal/mention-csv.ts");
      return ({ note, path, mentions }) => csvRows(note, path, mentions, alternatives);
    }
  }
}

export async function annotateTask(job: AnnotateJob): Promise<Task> {
  const annotator = await annotatorFrom(job.annotator);
  const print = await printerFor(job);
  const alternatives = job.alternatives ? "all" : undefined;
  return async (piece) => {
    const problems: Problem[] = [];
    const onProblem = (problem: Problem): void => void problems.push(problem);
    const output: Uint8Array[][] = [];
    const waiting: (Answer | string)[] = [];
    let mentionsWaiting = 0;
    const printWaiting = (): void => {
      const items = waiting.splice(0);
      output.push(
        utf8Parts((emit) => items.forEach((item) => void emit(typeof item === "string" ? item : print(item)))),
      );
      mentionsWaiting = 0;
    };
    let narratives = 0;
    for (const note of await notesOfPiece(piece, { allowRestricted: job.allowRestricted, onProblem })) {
      const { place, resource, documentType } = note;
      const stored = resource ? storedEntries(resource) : [];
      narratives += note.narratives.length;
      for (const narrative of note.narratives) {
        if (narrative.outcome !== "read") {
          // As with `enrich`, one bad narrative does not make a resource bad.
          onProblem({ ...problemWith(note, narrative), ...(resource && { severity: "warning" }) });
          // A program that sent a note waits for its answer.
          if (job.format === "json" && !resource && narrative.outcome === "other-language") {
            waiting.push(jsonLine({ note, path: "" }, { outcome: narrative.outcome, abbreviations: [] }));
          }
          continue;
        }
        const read = annotatePassages(narrative, annotator, { alternatives, documentType });
        if (read === "too-large") {
          onProblem({ severity: "error", message: `${place}: ${new MentionLimitError().message}` });
          continue;
        }
        const { passages, mentions } = await withCorrections(narrative, read, annotator, stored);
        waiting.push({ note, path: narrative.path, passages, mentions });
        mentionsWaiting += mentions.length;
        if (mentionsWaiting > MENTIONS_TOGETHER) printWaiting();
      }
    }
    if (piece.firstLine === undefined && narratives === 0) {
      onProblem({ severity: "warning", message: `${piece.name}: holds no note` });
    }
    printWaiting();
    return { bytes: Buffer.concat(output.flat()), problems };
  };
}
