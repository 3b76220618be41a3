import { setTimeout as sleep } from "node:timers/promises";
import { once } from "../../io/once.ts";
import type { ObjectStore } from "../../io/stores/object-store.ts";
import { openStore } from "../../io/stores/open-store.ts";
import type { Annotator } from "../../language/annotate/abbreviation.ts";
import type { FhirClient, StoredResource } from "../server/client.ts";
import type { SecretReader } from "../server/server-config.ts";
import type { WriteGuard } from "../server/write-guard.ts";
import { type Config, type Environment, readConfig, required } from "./config.ts";
import { Corrections } from "./corrections.ts";
import type { Queue } from "./jobs.ts";
import { createSecretReader } from "./secrets.ts";
import { followSite, type Site } from "./site.ts";
import { describeError, type Report, reportAsJsonLines } from "./telemetry.ts";

interface Clock {
  now(): number;
  sleep(milliseconds: number): Promise<void>;
}

/** Everything that a handler reaches outside itself. Each client is loaded when it is first used. */
export interface Services {
  config: Config;
  report: Report;
  clock: Clock;
  readSecret: SecretReader;
  /** The live model with the site's settings, rules, lexicon and corrections. Ask again for each piece of work. */
  annotator(): Promise<Annotator>;
  /** The same without corrections, and what it is made of. */
  site(): Promise<Site>;
  corrections(): Promise<Corrections>;
  openStore(location: string): Promise<ObjectStore>;
  /** The store that lib/service/stack/layout.ts describes. */
  notes(): Promise<ObjectStore>;
  queue(): Promise<Queue>;
  server(): Promise<FhirClient>;
  /** How notes may be written to. Ask before each write, with the note that is to be written. */
  writeGuard(note: StoredResource): Promise<WriteGuard>;
  /** Starts a state machine, unless it has had an execution of this name. */
  startExecution(machine: string, name: string, input: object): Promise<void>;
}

/** The services that `LONGHAND_…` variables describe. Those that are not replaced use the replacements. */
export function createServices(environment: Environment, replacements: Partial<Services> = {}): Services {
  const config = replacements.config ?? readConfig(environment);
  const site = once(() => followSite(config, services.report, services.openStore));
  const guard = once(async () => (await import("./live-guard.ts")).liveGuard(services));
  const services: Services = {
    config,
    report: reportAsJsonLines(config.stack, (line) => process.stdout.write(line)),
    clock: { now: () => Date.now(), sleep },
    readSecret: createSecretReader(environment),
    site: async () => (await site())(),
    annotator: async () => {
      const live = services.site().then(({ annotator }) => annotator);
      if (config.notes === undefined) return live;
      const listed = services.corrections().then((corrections) => corrections.listed());
      const [model, corrections] = await Promise.all([live, listed]);
      return corrections.over(model);
    },
    corrections: once(async () => {
      const unreachable = (error: unknown): void =>
        services.report("ModelUnreachable", { cause: describeError(error) });
      return new Corrections(await services.notes(), unreachable);
    }),
    openStore,
    notes: once(async () => services.openStore(required(config.notes, "NOTES"))),
    queue: once(async () => (await import("./sqs-queue.ts")).sqsQueue(required(config.queueUrl, "QUEUE_URL"))),
    server: once(async () => {
      const { FhirClient } = await import("../server/client.ts");
      return new FhirClient(required(config.server, "FHIR_BASE_URL"), services.readSecret);
    }),
    writeGuard: async (note) => (await guard())(note),
    startExecution: async (...execution) => (await import("./step-functions.ts")).startExecution(...execution),
    ...replacements,
  };
  return services;
}
