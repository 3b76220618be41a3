import { COPY_PAGE_START, copyHeading, copyOfPassages } from "../../documents/notes/note-copy.ts";
import { type CopyFormat, type Glossed, glossesOf } from "../../language/views/reading-copy.ts";
import type { FileView, Mark } from "./views.ts";

const mentionsOf = (marks: readonly Mark[]): Glossed[] =>
  marks.flatMap(({ status, ...mark }) =>
    status === "word" ? [] : { ...mark, status: status === "corrected" ? "resolved" : status },
  );

export function withGlosses(text: string, marks: Mark[]): Mark[] {
  const glosses = glossesOf(text, mentionsOf(marks)).values();
  return marks.map((mark) => (mark.status === "word" ? mark : { ...mark, gloss: glosses.next().value }));
}

export function copyOfFile({ passages }: FileView, format: CopyFormat): string {
  const notes = [...Map.groupBy(passages, ({ noteNumber }) => noteNumber).values()].map((own) => {
    const copy = copyOfPassages(
      own.map((passage) => ({ ...passage, mentions: mentionsOf(passage.marks) })),
      format,
    );
    return format === "html" ? copyHeading(own[0].note) + copy : copy;
  });
  return (format === "html" ? COPY_PAGE_START : "") + notes.join("\n\n");
}
