// Fitting takes from seconds to minutes, during which the server's own thread goes on answering.
import { parentPort, workerData } from "node:worker_threads";
import { InputError } from "../../io/input-error.ts";
import { SiteWalk } from "../../review/notes/site-walk.ts";
import { retrain } from "../../service/retrain/run.ts";
import { createServices } from "../../service/stack/services.ts";
import { type Report, redacted } from "../../service/stack/telemetry.ts";
import type { RetrainJob, RetrainMessage } from "./retrain-apart.ts";

const MOST_WATCHED_NOTES = 3000;

const send = (message: RetrainMessage): void => parentPort?.postMessage(message);
const report: Report = (...reported) => send({ reported });

async function watchedOf({ config: { allowRestricted }, notes }: RetrainJob): Promise<{ text: string }[] | undefined> {
  if (!notes) return undefined;
  const watched: { text: string }[] = [];
  for await (const { text, noteNumber } of new SiteWalk(notes, { allowRestricted }).passages()) {
    if (noteNumber >= MOST_WATCHED_NOTES) break;
    watched.push({ text });
  }
  return watched;
}

async function run(job: RetrainJob): Promise<void> {
  try {
    const services = createServices({}, { config: job.config, report });
    send({ result: await retrain(services, { watched: await watchedOf(job) }) });
  } catch (error) {
    send({ failure: redacted(error, report).message, isInputError: error instanceof InputError });
  }
}

void run(workerData);
