import { control } from "../../lib/service/backfill/control.ts";
import { runLocally } from "../../lib/service/backfill/local-run.ts";
import type { Request } from "../../lib/service/backfill/run.ts";
import type { Speed } from "../../lib/service/backfill/speed.ts";
import type { Services } from "../../lib/service/stack/services.ts";
import { textNote } from "./server-notes.ts";

export const LONG_AGO = Date.parse("2015-01-01T00:00:00Z");

export const manyNotes = (count: number) => Array.from({ length: count }, (_, index) => textNote(`n${index}`));

/** A clock that moves only when something sleeps. */
export function virtualClock(start = Date.now()) {
  const clock = {
    time: start,
    now: () => clock.time,
    sleep: async (milliseconds: number) => {
      clock.time += milliseconds;
    },
  };
  return clock;
}

export async function createRun(services: Services, request: Partial<Request> = {}) {
  const order = { command: "create", request: { action: "enrich", selection: {}, ...request } } as const;
  return (await control(order, services)).run.id;
}

/** Starts or resumes a run, and returns its record when nothing more can be done. */
export async function continueRun(services: Services, run: string, speed: Partial<Speed> = {}, approve = true) {
  const { attempt } = (await control({ command: "start", run, approve, speed }, services)).run;
  await runLocally({ run, attempt }, services);
  return (await control({ command: "status", run }, services)).run;
}

export async function backfill(services: Services, request: Partial<Request> = {}, speed: Partial<Speed> = {}) {
  return (await continueRun(services, await createRun(services, request), speed)).report;
}
