import { randomUUID } from "node:crypto";
import type { FhirObject } from "../../documents/fhir/elements.ts";
import { readRecord } from "../../io/stores/records.ts";
import { ModelRegistry } from "../../language/model/registry.ts";
import type { Checkpoint } from "../backfill/sweep.ts";
import { TEST_TEXT } from "../server/synthetic-note.ts";
import { JOURNAL, sweepKey } from "../stack/layout.ts";
import type { Services } from "../stack/services.ts";
import { type CheckResult, examine, failed, ok, skipped, warning } from "./finding.ts";
import { checkAttachments, checkCredentials, checkSearch, checkSubscription } from "./server-checks.ts";
import { checkKnownGuard, checkWrite } from "./write-test.ts";

const HOUR_MS = 3_600_000;
/** Longer than a daily schedule leaves between sweeps. */
const STALLED_SWEEP_HOURS = 25;

export interface DoctorRequest {
  /** Also create, annotate and delete a synthetic note. Without it, the server is only read. */
  writeTest?: boolean;
}

function checkModel({ config, openStore, annotator }: Services): Promise<CheckResult> {
  const fix = "Mend or replace the file that is named. `longhand models rollback` goes back to the last model.";
  return examine("model", fix, async () => {
    if (config.models !== undefined) {
      // The functions would fall back to an older model, and so hide the damage.
      const registry = new ModelRegistry(await openStore(config.models));
      const { current } = await registry.pointer();
      if (current !== undefined) await registry.load(current);
    }
    const live = await annotator();
    live.annotate(TEST_TEXT);
    return ok(`${live.modelVersion} loads and annotates`);
  });
}

function checkBucket({ config, notes }: Services): Promise<CheckResult> {
  const fix =
    "Check that it exists, and that its policy and its key (KmsKeyArn) let Longhand list, read, write and delete.";
  return examine("bucket", fix, async () => {
    if (config.notes === undefined) return skipped("no bucket or folder is named");
    const store = await notes();
    const key = `${JOURNAL}doctor-${randomUUID()}`;
    await store.put(key, "test", { ifAbsent: true });
    try {
      const listed = await store.list(key)[Symbol.asyncIterator]().next();
      if (listed.done || !(await store.get(key))) return failed(`${config.notes} loses what is written`, fix);
    } finally {
      await store.delete(key);
    }
    return ok(`${config.notes} can be written, listed and read`);
  });
}

function checkSweep({ config, notes, clock }: Services): Promise<CheckResult> {
  const fix = "Look at the sweep function's log, and at the checks of search above.";
  return examine("sweep", fix, async () => {
    if (!config.sweep.isScheduled) return skipped("none is scheduled");
    if (config.writeBack.mode === "paused")
      return warning("It is paused with write-back", "Set WriteBack to another value.");
    let hours = 0;
    for (const type of config.sweep.types) {
      const { from, refusal } = (await readRecord<Checkpoint>(await notes(), sweepKey(type)))?.value ?? {};
      if (refusal)
        return failed(refusal, `Mend the search, or take ${type} out of SweepTypes, or empty SweepSchedule.`);
      if (from === undefined) return warning(`${type} has not been swept yet`, `Wait for the schedule. ${fix}`);
      hours = Math.max(hours, (clock.now() - from - 60_000 * config.sweep.overlapMinutes) / HOUR_MS);
    }
    if (hours > STALLED_SWEEP_HOURS) return failed(`It is ${Math.floor(hours)} hours behind`, fix);
    return ok(`last finished ${Math.round(60 * hours)} min ago`);
  });
}

/** Checks a set-up with its own credentials, and names the fix for whatever is wrong. */
export async function diagnose({ writeTest }: DoctorRequest, services: Services): Promise<CheckResult[]> {
  const { config } = services;
  const findings = await Promise.all([checkModel(services), checkBucket(services)]);
  if (!config.server) {
    const detail = "no FHIR server is set";
    return [
      ...findings,
      { check: "credentials", ...(writeTest ? failed(detail, "Set FhirBaseUrl.") : skipped(detail)) },
    ];
  }
  const credentials = await checkCredentials(services);
  if (credentials.status === "failed") {
    return [...findings, credentials, { check: "the rest", ...skipped("it needs the server") }];
  }
  const newest: FhirObject[] = [];
  return [
    ...findings,
    credentials,
    ...(await Promise.all(config.sweep.types.map((type) => checkSearch(services, type, newest)))),
    await checkAttachments(services, newest),
    await checkSubscription(services),
    await checkSweep(services),
    ...(writeTest ? await checkWrite(services) : await checkKnownGuard(services)),
  ];
}
