import type { ObjectStore } from "../../io/stores/object-store.ts";
import { readRecord, recordText } from "../../io/stores/records.ts";
import type { FhirClient, StoredResource } from "../server/client.ts";
import { findWriteGuard, type WriteGuard } from "../server/write-guard.ts";
import { WRITE_GUARD } from "./layout.ts";

const REREAD_MS = 30_000;
const RETEST_MS = 3_600_000;

/** The part of `Services` that is needed here. */
interface Services {
  notes(): Promise<ObjectStore>;
  server(): Promise<FhirClient>;
  clock: { now(): number };
}

interface GuardRecord {
  server: string;
  at: number;
  guard: WriteGuard;
}

/** What was last found out about this server. */
export async function storedGuard({ notes, server }: Services): Promise<GuardRecord | undefined> {
  const record = (await readRecord<GuardRecord>(await notes(), WRITE_GUARD))?.value;
  return record?.server === (await server()).base.href ? record : undefined;
}

export async function storeGuard(guard: WriteGuard, { notes, server, clock }: Services): Promise<void> {
  const record: GuardRecord = { server: (await server()).base.href, at: clock.now(), guard };
  await (await notes()).put(WRITE_GUARD, recordText(record));
}

/** Tests a server once, and shares the finding through the bucket. `longhand doctor --write-test` replaces it. */
export function liveGuard(services: Services): (note: StoredResource) => Promise<WriteGuard> {
  const { clock } = services;
  const look = async (note: StoredResource): Promise<WriteGuard> => {
    const known = await storedGuard(services);
    if (known && !("isUntested" in known.guard && clock.now() - known.at > RETEST_MS)) return known.guard;
    const guard = await findWriteGuard(await services.server(), note);
    await storeGuard(guard, services);
    return guard;
  };
  let latest: Promise<WriteGuard> | undefined;
  let lookedAt = 0;
  return (note: StoredResource): Promise<WriteGuard> => {
    if (latest && clock.now() - lookedAt < REREAD_MS) return latest;
    lookedAt = clock.now();
    latest = look(note).catch((error: unknown) => {
      latest = undefined;
      throw error;
    });
    return latest;
  };
}
