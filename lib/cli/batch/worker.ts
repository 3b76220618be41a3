import { parentPort, workerData } from "node:worker_threads";
import type { Piece } from "../../documents/fhir/pieces.ts";
import { openRunner } from "./task.ts";

const runner = openRunner(workerData);
// Answers carry no number, so they must leave in the order that the pieces came.
let previous = Promise.resolve();
parentPort?.on("message", ([piece, gzip]: [Piece, boolean]) => {
  previous = previous.then(async () => parentPort?.postMessage(await (await runner)(piece, gzip)));
});
