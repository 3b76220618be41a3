// Says that it is ready, and then answers the bytes of each PDF with its narrative.
import { parentPort } from "node:worker_threads";
import { getResolvedPDFJS } from "unpdf";
import { readPages } from "./pages.ts";

parentPort?.on("message", async (bytes: Uint8Array) => parentPort?.postMessage(await readPages(bytes)));
void getResolvedPDFJS().then(() => parentPort?.postMessage("ready"));
