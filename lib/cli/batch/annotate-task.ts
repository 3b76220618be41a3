import type { Problem } from "../../documents/fhir/counts.ts";
import { asBuffer } from "../../io/bytes.ts";
import { InputError } from "../../io/input-error.ts";
import { isBlank, placeOfLine, splitLines } from "../../io/lines.ts";
import type { Abbreviation, AnnotateOptions } from "../../language/annotate/abbreviation.ts";
import { expandText } from "../../language/annotate/expand-text.ts";
import { mentionTable } from "../mention-table.ts";
import { noteOfFile, noteOfLine, type PlainNote } from "../plain-notes.ts";
import { type AnnotatorRecipe, annotatorFrom } from "./annotator-recipe.ts";
import { failure, type Task } from "./task.ts";

export interface AnnotateJob {
  task: "annotate";
  annotator: AnnotatorRecipe;
  format: "table" | "json" | "csv" | "expanded" | "expanded-json";
  alternatives: boolean;
  colour: boolean;
  isTerminal: boolean;
}

type Printer = (note: PlainNote, mentions: Abbreviation[]) => string;

async function printerFor({ format, alternatives, colour, isTerminal }: AnnotateJob): Promise<Printer> {
  switch (format) {
    case "table":
      return ({ id, text }, mentions) => mentionTable(id, [{ text, mentions }], { colour, alternatives });
    case "json":
      return ({ idJson }, mentions) => `{"id":${idJson},"abbreviations":${JSON.stringify(mentions)}}\n`;
    case "expanded-json":
      return ({ idJson, text }, mentions) => `{"id":${idJson},"text":${JSON.stringify(expandText(text, mentions))}}\n`;
    case "expanded":
      // A note's control characters must not drive the terminal.
      return ({ text }, mentions) =>
        isTerminal ? expandText(text, mentions).replace(/[^\P{Cc}\t\n]/gu, "") : expandText(text, mentions);
    case "csv": {
      const { csvRows } = await import("../mention-csv.ts");
      return ({ id }, mentions) => csvRows(id, mentions, alternatives);
    }
  }
}

export async function annotateTask(job: AnnotateJob): Promise<Task> {
  const annotator = annotatorFrom(job.annotator);
  const print = await printerFor(job);
  const options: AnnotateOptions = job.alternatives ? { alternatives: "all" } : {};
  const answer = (note: PlainNote, place: string): string => {
    try {
      return print(note, annotator.annotate(note.text, options));
    } catch (error) {
      throw error instanceof InputError ? new InputError(`${place}: ${error.message}`) : error;
    }
  };
  return ({ name, bytes, firstLine }) => {
    if (firstLine === undefined) return { bytes: Buffer.from(answer(noteOfFile(bytes, name), name)), problems: [] };
    const problems: Problem[] = [];
    let output = "";
    let number = firstLine - 1;
    for (const line of splitLines(asBuffer(bytes))) {
      const place = placeOfLine(name, ++number);
      try {
        if (!isBlank(line)) output += answer(noteOfLine(line, number, place), place);
      } catch (error) {
        problems.push(...failure(error).problems);
      }
    }
    return { bytes: Buffer.from(output), problems };
  };
}
