import { isEnteredInError } from "../../documents/fhir/notes.ts";
import type { ReadOptions } from "../../documents/narrative/format.ts";
import { problemWith, readNoteFile } from "../../documents/notes/note-file.ts";
import { NOTE_EXTENSIONS } from "../../documents/notes/note-format.ts";
import { openBytes } from "../../io/bytes.ts";
import { listFiles } from "../../io/files.ts";
import { InputError } from "../../io/input-error.ts";
import type { Coverage } from "./coverage.ts";
import { type NotePassage, passagesOfNote } from "./passages.ts";
import { sampleFiles } from "./samples.ts";

const MOST_CAUSES = 200;

/** One pass over the notes that the worklist and audits work on. */
export class SiteWalk {
  readonly coverage: Coverage;
  readonly #options: ReadOptions;

  constructor(source: string[], options: ReadOptions) {
    this.coverage = { source, notes: 0, unread: 0, causes: [] };
    this.#options = options;
  }

  async *passages(): AsyncGenerator<NotePassage> {
    const { source } = this.coverage;
    const files = source.length > 0 ? listFiles(source, NOTE_EXTENSIONS, (skip) => this.leaveOut(skip)) : sampleFiles();
    for (const { path, relativePath } of files) {
      try {
        yield* this.#passagesOf(path, relativePath);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        this.leaveOut(error.message);
      }
    }
  }

  async *#passagesOf(path: string, name: string): AsyncGenerator<NotePassage> {
    const onProblem = ({ message }: { message: string }): void => this.leaveOut(message);
    for await (const note of readNoteFile(openBytes(path), name, { ...this.#options, onProblem })) {
      if (isEnteredInError(note.resource ?? {})) {
        this.leaveOut(`${note.id}: not read: it was entered in error`);
        continue;
      }
      for (const narrative of note.narratives)
        if (narrative.outcome !== "read") onProblem(problemWith(note, narrative));
      const passages = passagesOfNote(note, this.coverage.notes);
      if (passages.length > 0) this.coverage.notes++;
      yield* passages;
    }
  }

  leaveOut(cause: string): void {
    if (++this.coverage.unread <= MOST_CAUSES) this.coverage.causes.push(cause);
  }
}
