import { accompaniedBy, companionOf, withResultOf } from "../../documents/fhir/companion.ts";
import { objectOf } from "../../documents/fhir/elements.ts";
import { enrichResource } from "../../documents/notes/enrich.ts";
import { removeAnnotations } from "../backfill/strip-note.ts";
import type { FhirClient, WriteMethod } from "../server/client.ts";
import { recordProvenance } from "../server/provenance.ts";
import { ServerError } from "../server/server-error.ts";
import { createSyntheticNote, readBack } from "../server/synthetic-note.ts";
import { testOnSyntheticNote, type WriteGuard } from "../server/write-guard.ts";
import { storedGuard, storeGuard } from "../stack/live-guard.ts";
import type { Services } from "../stack/services.ts";
import { type CheckResult, type CheckVerdict, examine, failed, ok, warning } from "./finding.ts";

const NOTE_SCOPE = "Let the client create, update and delete DocumentReference (scope system/DocumentReference.cruds).";
const PROVENANCE_SCOPE =
  "Let the client create Provenance (scope system/Provenance.cs), or set WriteProvenance to false.";
const META = "If the server asks for something in meta, set CreatedMeta.";
const ELSEWHERE = "Set WriteBack to companion, or leave it off and take the results from the outbox.";
const TEST_FIX = "Run longhand doctor --write-test.";

/** A synthetic note holds no patient's data, so the server's words about it may be shown. */
function explained({ message, explanation }: ServerError): string {
  return explanation ? `${message}: ${explanation}` : message;
}

/** As `examine`. The scope is blamed only when the server denies access; `otherwise` is the fix for its other refusals. */
function tryOut(
  check: string,
  scope: string,
  otherwise: string,
  work: () => Promise<CheckVerdict>,
): Promise<CheckResult> {
  return examine(check, scope, () =>
    work().catch((error: unknown) => {
      if (!(error instanceof ServerError)) throw error;
      const { status = 500 } = error;
      if (status === 401 || status === 403) return failed(explained(error), scope);
      return failed(
        explained(error),
        status === 429 || status >= 500 ? "Try again, and see the server's log." : otherwise,
      );
    }),
  );
}

function verdictOn(guard: WriteGuard, fix: string): CheckVerdict {
  return guard.method
    ? ok(`a stale ${guard.method} is refused, so notes are written that way`)
    : failed(guard.cause, fix);
}

/** Tells what the worker has found, without writing anything. */
export async function checkKnownGuard(services: Services): Promise<CheckResult[]> {
  const { writeBack, notes } = services.config;
  if (writeBack.mode !== "on") return [];
  const finding = await examine("stale write", TEST_FIX, async () => {
    const known = notes === undefined ? undefined : await storedGuard(services);
    if (!known) return warning("It is not known yet whether the server refuses one", TEST_FIX);
    return verdictOn(known.guard, `No note is written. ${TEST_FIX}`);
  });
  return [finding];
}

/** The checks that write. `created` lists what they have left on the server, in the order that it is to be deleted. */
class WriteTest {
  readonly findings: CheckResult[] = [];
  readonly created: string[] = [];
  readonly #services: Services;
  readonly #server: FhirClient;

  constructor(services: Services, server: FhirClient) {
    this.#services = services;
    this.#server = server;
  }

  async run(): Promise<void> {
    const { mode, recordsProvenance } = this.#services.config.writeBack;
    const isCreated = await this.#passes("create", NOTE_SCOPE, META, async () => {
      this.created.push(await createSyntheticNote(this.#server));
      return ok("a synthetic note can be created");
    });
    if (!isCreated) return;
    const [note] = this.created;
    if (mode === "companion")
      return void (await this.#passes("companion", NOTE_SCOPE, META, () => this.#accompany(note)));
    const method = await this.#findMethod(note);
    if (!method || !(await this.#passes("write", NOTE_SCOPE, ELSEWHERE, () => this.#annotate(note, method)))) return;
    if (recordsProvenance) {
      await this.#passes("Provenance", PROVENANCE_SCOPE, `${META} Or set WriteProvenance to false.`, () =>
        this.#record(note),
      );
    }
    const fix = "Let the client call $meta-delete.";
    await this.#passes("strip", fix, fix, async () => {
      await removeAnnotations(this.#server, await readBack(this.#server, note), async () => ({ method }));
      return ok("they can be removed again");
    });
  }

  async #passes(...check: Parameters<typeof tryOut>): Promise<boolean> {
    const finding = await tryOut(...check);
    this.findings.push(finding);
    return finding.status === "ok";
  }

  async #findMethod(note: string): Promise<WriteMethod | undefined> {
    let method: WriteMethod | undefined;
    await this.#passes("stale write", NOTE_SCOPE, ELSEWHERE, async () => {
      const guard = await testOnSyntheticNote(this.#server, note, explained);
      ({ method } = guard);
      // The worker logs the cause, and its log holds nothing that a server said.
      const logged = guard.method
        ? guard
        : { cause: "longhand doctor found no write that is safe from undoing an edit" };
      if (this.#services.config.notes !== undefined) await storeGuard(logged, this.#services);
      return verdictOn(guard, /HTTP 403/.test(JSON.stringify(guard)) ? NOTE_SCOPE : ELSEWHERE);
    });
    return method;
  }

  async #annotate(note: string, method: WriteMethod): Promise<CheckVerdict> {
    const options = { annotator: await this.#services.annotator() };
    const stored = await readBack(this.#server, note);
    await this.#server.write(stored, (await enrichResource(stored.resource, options)).patch, method);
    const { changed, patch } = await enrichResource((await readBack(this.#server, note)).resource, options);
    if (!changed) return ok("the extensions and the tag survive a write");
    return failed(`The server drops or alters ${patch.extension ? "the extensions" : "the tag"}`, ELSEWHERE);
  }

  async #record(note: string): Promise<CheckVerdict> {
    const [{ resource }, { modelVersion }] = [await readBack(this.#server, note), await this.#services.annotator()];
    const provenance = await recordProvenance(this.#server, objectOf(resource), modelVersion, new Date().toISOString());
    if (provenance) this.created.unshift(provenance);
    return ok("one can be created");
  }

  async #accompany(note: string): Promise<CheckVerdict> {
    const options = { annotator: await this.#services.annotator() };
    const enriched = await enrichResource(objectOf((await readBack(this.#server, note)).resource), options);
    const reference = await this.#server.create(companionOf(enriched.resource, []));
    if (reference === undefined) throw new ServerError("Create of a companion: the reply does not name it");
    this.created.unshift(reference);
    const { version, resource } = await readBack(this.#server, reference);
    await this.#server.update("PUT", reference, version, JSON.stringify({ ...resource, description: "Updated" }));
    const held = objectOf((await readBack(this.#server, reference)).resource);
    const { patch } = await enrichResource(withResultOf(enriched.resource, held), options);
    if (accompaniedBy(held) === note && !patch.extension) return ok("one can be created and updated");
    return failed("The server drops its identifier or its extensions", "Leave WriteBack off, and use the outbox.");
  }
}

/** Does to a synthetic note what the worker would do to a real one, and deletes all that it has made. */
export async function checkWrite(services: Services): Promise<CheckResult[]> {
  const server = await services.server();
  const test = new WriteTest(services, server);
  await test.run();
  const { findings, created } = test;
  if (created.length === 0) return findings;
  const left: string[] = [];
  const causes: string[] = [];
  for (const reference of created) {
    await server.delete(reference).catch((error: ServerError) => {
      left.push(reference);
      causes.push(explained(error));
    });
  }
  const byHand = `Delete ${left.join(" and then ")} yourself.`;
  const verdict = left.length > 0 ? warning(causes.join("; "), byHand) : ok(`deleted ${created.join(" and ")}`);
  return [...findings, { check: "clean-up", ...verdict }];
}
