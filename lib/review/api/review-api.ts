import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import * as v from "valibot";
import { NOTE_EXTENSIONS } from "../../documents/notes/note-format.ts";
import { enrichStream } from "../../documents/notes/stream.ts";
import { openBytes } from "../../io/bytes.ts";
import { listFiles } from "../../io/files.ts";
import { InputError } from "../../io/input-error.ts";
import { parseJson } from "../../io/json.ts";
import { COPY_FORMATS } from "../../language/views/reading-copy.ts";
import { readSiteNotes, type SiteNote } from "../../learning/training/site/site-notes.ts";
import type { FinishedRun } from "../../service/retrain/run.ts";
import type { Services } from "../../service/stack/services.ts";
import { Audits, drawSample } from "../audits/audit.ts";
import { labelOf } from "../labels.ts";
import { auditView } from "./audit-view.ts";
import { copyOfFile } from "./file-copy.ts";
import { OpenFile } from "./open-file.ts";
import { sampleFiles } from "./samples.ts";
import type { AuditView, Calls, FileView } from "./views.ts";

/** One for each of a few browser tabs. */
const MOST_OPEN_FILES = 8;

const Index = v.pipe(v.number(), v.integer(), v.minValue(0));
const Choice = v.object({ sense: v.pipe(v.string(), v.maxLength(200)), cui: v.optional(v.string()) });
const Place = v.object({ file: v.string(), passage: Index, start: Index, end: Index });
const REQUESTS: { [Name in keyof Calls]: v.GenericSchema<Calls[Name][0]> } = {
  stack: v.object({}),
  sample: v.object({ name: v.string() }),
  file: v.object({ file: v.string() }),
  fhir: v.object({ file: v.string() }),
  readingCopy: v.object({ file: v.string(), format: v.picklist(COPY_FORMATS) }),
  mention: Place,
  correct: v.object({ ...Place.entries, choice: v.optional(Choice) }),
  retrain: v.object({}),
  audit: v.object({ index: v.optional(Index) }),
  draw: v.object({ size: v.pipe(Index, v.minValue(1), v.maxValue(1000)) }),
  label: v.object({ audit: v.string(), index: Index, choice: v.nullable(Choice) }),
};

/** The stack behind the page. */
interface ReviewedStack {
  readonly services: Services;
  invoke(name: "retrain", event: object): Promise<unknown>;
  restartFunctions(): void;
}

/** What the page asks of the stack. */
export class ReviewApi {
  readonly #stack: ReviewedStack;
  readonly #auditedNotes: string[];
  /** The least recently used comes first. */
  readonly #files = new Map<string, OpenFile>();

  constructor(stack: ReviewedStack, auditedNotes: string[]) {
    this.#stack = stack;
    this.#auditedNotes = auditedNotes;
  }

  /** `open` takes a file's bytes. Every other call takes JSON. */
  async answer(name: string, query: URLSearchParams, body: Buffer): Promise<unknown> {
    if (name === "open") return this.#open(body, query.get("name") || "Note");
    if (!Object.hasOwn(REQUESTS, name)) throw new InputError("The review page has no such call");
    return this.#call(name as keyof Calls, parseJson(body.toString(), "The request's body"));
  }

  #call<Name extends keyof Calls>(name: Name, request: unknown): Promise<Calls[Name][1]> {
    const parsed = v.safeParse(REQUESTS[name], request);
    if (!parsed.success) throw new InputError(`"${v.getDotPath(parsed.issues[0]) ?? "body"}" is missing or invalid`);
    return this.#calls[name](parsed.output);
  }

  readonly #calls: { [Name in keyof Calls]: (request: Calls[Name][0]) => Promise<Calls[Name][1]> } = {
    stack: async () => ({
      model: (await this.#stack.services.annotator()).modelVersion,
      samples: sampleFiles().map(({ relativePath }) => relativePath),
      auditedNotes: this.#auditedNotes.join(", ") || undefined,
    }),
    sample: async ({ name }) => {
      const sample = sampleFiles().find(({ relativePath }) => relativePath === name);
      if (!sample) throw new InputError("There is no such sample");
      return this.#open(await readFile(sample.path), name);
    },
    file: ({ file }) => this.#file(file).view(this.#stack.services),
    fhir: async ({ file }) => {
      const { name, fhir } = this.#file(file);
      const { annotator, config } = this.#stack.services;
      const options = { name, annotator: await annotator(), allowRestricted: config.allowRestricted };
      // The page has listed the problems since the file was opened.
      return buffer(enrichStream([fhir], { ...options, onProblem: () => {} }));
    },
    readingCopy: async ({ file, format }) => ({ copy: copyOfFile(await this.#calls.file({ file }), format) }),
    mention: (place) => this.#file(place.file).mention(this.#stack.services, place),
    correct: async ({ choice, ...place }) => {
      await this.#file(place.file).correct(this.#stack.services, place, choice);
      return this.#calls.file(place);
    },
    retrain: async () => {
      const run = (await this.#stack.invoke("retrain", {})) as FinishedRun;
      if (run.verdict === "promoted") this.#stack.restartFunctions();
      return run;
    },
    audit: async ({ index }) => {
      const audit = await (await this.#audits()).latest();
      return audit ? auditView(audit, index) : null;
    },
    draw: ({ size }) => this.#draw(size),
    label: async ({ audit, index, choice }) =>
      auditView(await (await this.#audits()).label(audit, index, choice && labelOf(choice.sense, choice.cui))),
  };

  async #open(bytes: Uint8Array, name: string): Promise<FileView> {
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

  async #audits(): Promise<Audits> {
    return new Audits(await this.#stack.services.notes());
  }

  async #draw(size: number): Promise<AuditView> {
    const { annotator, config } = this.#stack.services;
    const unread: string[] = [];
    const paths = this.#auditedNotes;
    const files = paths.length > 0 ? listFiles(paths, NOTE_EXTENSIONS, (skip) => unread.push(skip)) : sampleFiles();
    async function* notes(): AsyncGenerator<SiteNote> {
      const onProblem = ({ message }: { message: string }): void => void unread.push(message);
      for (const { path } of files) {
        try {
          yield* readSiteNotes(openBytes(path), path, { allowRestricted: config.allowRestricted, onProblem });
        } catch (error) {
          if (!(error instanceof InputError)) throw error;
          onProblem(error);
        }
      }
    }
    const draw = await drawSample(notes(), await annotator(), size);
    if (draw.population === 0) throw new InputError(unread[0] ?? "The notes hold no abbreviation to audit");
    return { ...auditView(await (await this.#audits()).begin(draw)), unread };
  }
}
