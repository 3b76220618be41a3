import { join } from "node:path";
import { onTestFinished } from "vitest";
import { createHandler as createEnrich } from "../../functions/enrich.ts";
import { createHandler as createNotify } from "../../functions/notify.ts";
import { createHandler as createWorker } from "../../functions/worker.ts";
import { FolderStore } from "../../lib/io/stores/folder-store.ts";
import { noteMessage } from "../../lib/service/stack/jobs.ts";
import { createServices, type Services } from "../../lib/service/stack/services.ts";
import { environmentOf } from "./environment.ts";
import { FhirTestServer } from "./fhir-server.ts";
import { keysOf, textOf } from "./object-store-contract.ts";
import type { Quirks } from "./quirks.ts";
import { scratchFolder } from "./scratch-folder.ts";

/**
 * The real handlers on folders, beside a FHIR server. `settings` are the variables without `LONGHAND_`.
 * Without `quirks` the server is taken to be tested already, so that a test sees only the requests about its own notes.
 */
export async function localStack(
  settings: Record<string, string> = {},
  replacements: Partial<Services> = {},
  quirks?: Quirks,
) {
  const server = await FhirTestServer.start(quirks);
  onTestFinished(server.close);
  const folder = scratchFolder();
  const [notes, models] = ["notes", "models"].map((name) => new FolderStore(join(folder, name)));
  const variables = {
    NOTES: notes.address(""),
    MODELS: models.address(""),
    FHIR_BASE_URL: server.baseUrl,
    FHIR_TOKEN_URL: server.tokenUrl,
    ...settings,
  };
  const reports = [];
  const queued: string[] = [];
  const postponed: Record<string, number> = {};
  const slept: number[] = [];
  const services = createServices(environmentOf(variables), {
    report: (metric, fields) => reports.push({ metric, ...fields }),
    clock: { now: () => Date.now(), sleep: async (milliseconds) => void slept.push(milliseconds) },
    queue: async () => ({
      send: async (bodies) => void queued.push(...bodies),
      postpone: async (receipt, seconds) => void Object.assign(postponed, { [receipt]: seconds }),
    }),
    ...(!quirks && { writeGuard: async () => ({ method: "PATCH" }) as const }),
    ...replacements,
  });
  const worker = createWorker(services);

  /** Gives the worker one batch, whose ids are "0", "1"…, and returns the ids that failed. */
  async function deliver(bodies: string[], deliveries = 1, context = {}) {
    const attributes = { ApproximateReceiveCount: `${deliveries}` };
    const Records = bodies.map((body, id) => ({ messageId: `${id}`, receiptHandle: `${id}`, body, attributes }));
    return (await worker({ Records }, context)).batchItemFailures.map(({ itemIdentifier }) => itemIdentifier);
  }

  return {
    server,
    services,
    notes,
    models,
    reports,
    queued,
    postponed,
    slept,
    enrich: createEnrich(services),
    notify: createNotify(services),
    deliver,
    /** Delivers one note's event, and returns the metric that the worker counted it under. */
    async announce(reference: string, deliveries = 1) {
      await deliver([noteMessage({ reference })], deliveries);
      return reports.at(-1).metric;
    },
    text: (key: string) => textOf(notes, key),
    keys: (prefix = "") => keysOf(notes, prefix),
  };
}
