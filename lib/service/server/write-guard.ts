// Finds out how a server can be written to without undoing an edit: https://hl7.org/fhir/R4/http.html#concurrency
// A JSON Patch `test` proves nothing, since a server may check it before the write and not with it.
import { randomUUID } from "node:crypto";
import { objectOf } from "../../documents/fhir/elements.ts";
import type { FhirClient, StoredResource, WriteMethod } from "./client.ts";
import { isRefusal, ServerError } from "./server-error.ts";
import { createSyntheticNote, readBack } from "./synthetic-note.ts";

/** The method for which the server refuses a stale If-Match, or why no note may be written. */
export type WriteGuard =
  | { method: WriteMethod }
  /** `isUntested`: the server would not let it be found out, which a wider scope can change. */
  | { method?: undefined; cause: string; isUntested?: true };

const CONFLICTS = [409, 412];

/** The refusal, or undefined when the write was accepted. A fault that may pass is thrown. */
async function refusalOf(write: Promise<unknown>): Promise<ServerError | undefined> {
  try {
    await write;
    return undefined;
  } catch (error) {
    if (isRefusal(error)) return error;
    throw error;
  }
}

/**
 * Sends a patch that cannot be applied, so the note stays as it is whatever the server makes of If-Match. A server that
 * calls it a conflict under a wrong version, and not under the right one, obeys the header. Any other proves nothing.
 */
async function checksVersionFirst(server: FhirClient, { reference, version = "" }: StoredResource): Promise<boolean> {
  const impossible = JSON.stringify([
    { op: "test", path: "/resourceType", value: "None" },
    { op: "remove", path: "/longhand/none" },
  ]);
  const statusUnder = async (ifMatch: string): Promise<number> => {
    const refused = await refusalOf(server.update("PATCH", reference, ifMatch, impossible)).catch((error: unknown) => {
      // Some servers fail so on any patch that does not fit.
      if (!(error instanceof ServerError && error.status === 500)) throw error;
    });
    return refused?.status ?? 0;
  };
  const wrongVersion = /^[1-9]\d*$/.test(version) ? "0" : randomUUID();
  return CONFLICTS.includes(await statusUnder(wrongVersion)) && [400, 422].includes(await statusUnder(version));
}

/** Edits the note, and then writes to the version before that edit. Says what is wrong, if anything is. */
async function faultOf(server: FhirClient, reference: string, method: WriteMethod): Promise<ServerError | undefined> {
  const before = await readBack(server, reference);
  const { version = "", resource } = before;
  const describe = (value: string): Promise<ServerError | undefined> => {
    const body = method === "PUT" ? { ...resource, description: value } : [{ op: "add", path: "/description", value }];
    return refusalOf(server.update(method, reference, version, JSON.stringify(body)));
  };
  const edit = `A synthetic note from Longhand, edited by ${method}. It is about no patient and may be deleted.`;
  const refused = await describe(edit);
  if (refused) return refused;
  const stale = await describe(`${edit} This sentence is a stale write.`);
  const after = await readBack(server, reference);
  if (stale && objectOf(after.resource).description === edit) return undefined;
  const isDropped = after.version === version;
  return new ServerError(isDropped ? `${method} stores nothing` : `${method} ignores If-Match`);
}

/** Tries each method on a synthetic note. `describe` words a fault. */
export async function testOnSyntheticNote(
  server: FhirClient,
  reference: string,
  describe: (fault: ServerError) => string = ({ message }) => message,
): Promise<WriteGuard> {
  if ((await readBack(server, reference)).version === undefined) return { cause: "The server keeps no versions" };
  const faults: ServerError[] = [];
  for (const method of ["PATCH", "PUT"] as const) {
    const fault = await faultOf(server, reference, method);
    if (!fault) return { method };
    faults.push(fault);
  }
  return {
    cause: `The server would let a stale write undo an edit, or takes none: ${faults.map(describe).join("; ")}`,
  };
}

/** Changes no note but a synthetic one, which is made only if `note` cannot settle the matter. */
export async function findWriteGuard(server: FhirClient, note: StoredResource): Promise<WriteGuard> {
  if (await checksVersionFirst(server, note)) return { method: "PATCH" };
  let reference: string;
  try {
    reference = await createSyntheticNote(server);
  } catch (error) {
    if (!isRefusal(error)) throw error;
    const cause = `It is not known whether the server refuses a stale write, as it refuses a synthetic note (HTTP ${error.status})`;
    return { cause, isUntested: true };
  }
  try {
    return await testOnSyntheticNote(server, reference);
  } finally {
    // One that stays is tagged, so the worker passes over it and `strip` finds it.
    await server.delete(reference).catch(() => undefined);
  }
}
