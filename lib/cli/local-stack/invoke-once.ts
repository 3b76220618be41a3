import { mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openBytes } from "../../io/bytes.ts";
import { InputError } from "../../io/input-error.ts";
import { FolderStore } from "../../io/stores/folder-store.ts";
import { sampleFiles } from "../../review/notes/samples.ts";
import type { Environment } from "../../service/stack/config.ts";
import type { Queue } from "../../service/stack/jobs.ts";
import { INBOX, TRAINING } from "../../service/stack/layout.ts";
import { createServices, type Services } from "../../service/stack/services.ts";
import type { Report } from "../../service/stack/telemetry.ts";
import { type FunctionName, invokeFunction } from "./functions.ts";
import { dataFolderConfig, type StackOptions } from "./local-config.ts";

/** What the sample hooks carry. It guards nothing: no port is open, and no message goes further. */
const SAMPLE_SECRET = "sample-secret";

interface Terminal {
  environment: Environment;
  report: Report;
  /** Told of what the function does besides answering. */
  tell(message: string): void;
}

async function servicesFor(options: StackOptions, { environment, report, tell }: Terminal): Promise<Services> {
  const withSecret = { LONGHAND_HOOK_SECRET: "env:SAMPLE_SECRET", ...environment, SAMPLE_SECRET };
  const queue: Queue = {
    send: async (bodies) => {
      for (const body of bodies) tell(`would queue ${body}`);
    },
    postpone: async (_, seconds) => tell(`would try again in ${seconds} s`),
  };
  const config = await dataFolderConfig(options, withSecret);
  const noServer = (): Promise<never> =>
    Promise.reject(new InputError("This event needs a FHIR server: add --fhir-server URL"));
  return createServices(withSecret, {
    config,
    report,
    queue: async () => queue,
    ...(!config.server && { server: noServer }),
  });
}

/** Runs one function and no other. With no data folder, the samples are in the inbox and under the training prefix. */
export async function invokeOnce(
  name: FunctionName,
  event: unknown,
  options: Partial<StackOptions>,
  terminal: Terminal,
): Promise<unknown> {
  const { data } = options;
  if (data !== undefined) return invokeFunction(name, event, await servicesFor({ ...options, data }, terminal));
  await using scratch = await mkdtempDisposable(join(tmpdir(), "longhand-"));
  const services = await servicesFor({ ...options, data: scratch.path }, terminal);
  const notes = await services.notes();
  const given = new Set<string>();
  for (const { path, relativePath } of sampleFiles()) {
    for (const prefix of [INBOX, TRAINING]) given.add(await notes.put(prefix + relativePath, openBytes(path)));
  }
  const result = await invokeFunction(name, event, services);
  for await (const { key, size, etag } of new FolderStore(scratch.path).list()) {
    if (!given.has(etag) && key !== ".gitignore") terminal.tell(`wrote ${key} (${size} bytes); --data would keep it`);
  }
  return result;
}
