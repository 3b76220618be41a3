import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import * as v from "valibot";
import { enrichStream } from "../../documents/notes/stream.ts";
import { InputError } from "../../io/input-error.ts";
import { COPY_FORMATS } from "../../language/views/reading-copy.ts";
import { sampleFiles } from "../notes/samples.ts";
import { Choice, type Handlers, Index, type ReviewedStack } from "./calls.ts";
import { copyOfFile } from "./file-copy.ts";
import { OpenFile } from "./open-file.ts";
import type { FileCalls, FileView } from "./views.ts";

/** One for each of a few browser tabs. */
const MOST_OPEN_FILES = 8;

const File = v.object({ file: v.string() });
const Place = v.object({ ...File.entries, passage: Index, start: Index, end: Index });

/** The files that are open on the page. */
export class OpenFiles {
  readonly #stack: ReviewedStack;
  /** The least recently used comes first. */
  readonly #files = new Map<string, OpenFile>();

  constructor(stack: ReviewedStack) {
    this.#stack = stack;
  }

  readonly handlers: Handlers<FileCalls> = {
    sample: [
      v.object({ name: v.string() }),
      async ({ name }) => {
        const sample = sampleFiles().find(({ relativePath }) => relativePath === name);
        if (!sample) throw new InputError("There is no such sample");
        return this.open(await readFile(sample.path), name);
      },
    ],
    file: [File, ({ file }) => this.#file(file).view(this.#stack.services)],
    fhir: [
      File,
      async ({ file }) => {
        const { name, fhir } = this.#file(file);
        const { annotator, config } = this.#stack.services;
        const options = {
          name,
          annotator: await annotator(),
          allowRestricted: config.allowRestricted,
          tags: config.conceptTags,
        };
        // The page has listed the problems since the file was opened.
        return buffer(enrichStream([fhir], { ...options, onProblem: () => {} }));
      },
    ],
    readingCopy: [
      v.object({ ...File.entries, format: v.picklist(COPY_FORMATS) }),
      async ({ file, format }) => ({ copy: copyOfFile(await this.#file(file).view(this.#stack.services), format) }),
    ],
    mention: [Place, (place) => this.#file(place.file).mention(this.#stack.services, place)],
    correct: [
      v.object({ ...Place.entries, choice: v.optional(Choice) }),
      ({ choice, ...place }) => this.#file(place.file).correct(this.#stack.services, place, choice),
    ],
  };

  async open(bytes: Uint8Array, name: string): Promise<FileView> {
    const { services } = this.#stack;
    const file = await OpenFile.read(bytes, name, { allowRestricted: services.config.allowRestricted });
    this.#files.set(file.id, file);
    for (const id of [...this.#files.keys()].slice(0, -MOST_OPEN_FILES)) this.#files.delete(id);
    return file.view(services);
  }

  #file(id: string): OpenFile {
    const file = this.#files.get(id);
    if (!file) throw new InputError("The note is no longer open. Open it again: its corrections are kept");
    this.#files.delete(id);
    this.#files.set(id, file);
    return file;
  }
}
