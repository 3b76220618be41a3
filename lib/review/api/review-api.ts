import { resolve } from "node:path";
import * as v from "valibot";
import { InputError } from "../../io/input-error.ts";
import { parseJson } from "../../io/json.ts";
import { sampleFiles } from "../notes/samples.ts";
import { SiteWalk } from "../notes/site-walk.ts";
import { auditHandlers } from "./audit-calls.ts";
import { type Handlers, Nothing, type ReviewedStack } from "./calls.ts";
import { OpenFiles } from "./file-calls.ts";
import { retrainHandlers } from "./retrain-calls.ts";
import { Teaching } from "./site-calls.ts";
import type { Calls } from "./views.ts";

/** What the page asks of the stack. */
export class ReviewApi {
  readonly #files: OpenFiles;
  readonly #handlers: Handlers<Calls>;

  /** `paths` are the notes that the worklist and audits read. */
  constructor(stack: ReviewedStack, paths: string[]) {
    // A saved audit is read far from the folder that the command was run in.
    const notes = paths.map((path) => resolve(path));
    const walk = (): SiteWalk => new SiteWalk(notes, { allowRestricted: stack.services.config.allowRestricted });
    this.#files = new OpenFiles(stack);
    this.#handlers = {
      stack: [
        Nothing,
        async () => ({
          model: (await stack.services.annotator()).modelVersion,
          samples: sampleFiles().map(({ relativePath }) => relativePath),
          source: notes,
        }),
      ],
      ...this.#files.handlers,
      ...new Teaching(stack, walk).handlers,
      ...auditHandlers(stack, walk),
      ...retrainHandlers(stack),
    };
  }

  /** `open` takes a file's bytes. Every other call takes JSON. */
  async answer(name: string, query: URLSearchParams, body: Buffer): Promise<unknown> {
    if (name === "open") return this.#files.open(body, query.get("name") || "Note");
    if (!Object.hasOwn(this.#handlers, name)) throw new InputError("The review page has no such call");
    return this.#call(name as keyof Calls, parseJson(body.toString(), "The request's body"));
  }

  #call<Name extends keyof Calls>(name: Name, request: unknown): Promise<Calls[Name][1]> {
    const [shape, handle] = this.#handlers[name];
    const parsed = v.safeParse(shape, request);
    if (!parsed.success) throw new InputError(`"${v.getDotPath(parsed.issues[0]) ?? "body"}" is missing or invalid`);
    return handle(parsed.output);
  }
}
