// The `enrich` function, bundled as it is deployed.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { packageFile } from "../lib/io/package-root.ts";
import { loadModel, STARTER_MODEL_PATH } from "../lib/language/model/load.ts";
import { bundleFunctions } from "../scripts/bundle-functions.ts";
import { type Corpus, LONG, SHORT, USUAL, USUAL_BATCH } from "./corpus.ts";
import { asNdjson, noteJson } from "./inputs.ts";
import { BIN, compareStarts, peakMegabytes, runNode, SCRATCH, type Start, scratchFile } from "./processes.ts";
import { startS3 } from "./s3.ts";
import { type Contender, compare, printTable } from "./timing.ts";

/** Plays Lambda's runtime, with an event on each line of a file. */
const RUNTIME = `import { readFileSync } from "node:fs";
const { handler } = await import(process.argv[2]);
const events = readFileSync(process.argv[3]);
for (let at = 0, end; (end = events.indexOf(10, at)) >= 0; at = end + 1) {
  JSON.stringify(await handler(JSON.parse(events.toString("utf8", at, end)), {}));
}
process.exit();`;

const EMPTY_HANDLER = packageFile("bench/empty-handler.ts");

const bundled = (name: string): string => join(SCRATCH, `functions/${name}.mjs`);

async function deploy(): Promise<void> {
  const handlers = [packageFile("functions/enrich.ts"), EMPTY_HANDLER];
  for (const [path, bytes] of await bundleFunctions(handlers)) scratchFile(path, bytes);
  scratchFile("models/starter.lhm", readFileSync(STARTER_MODEL_PATH));
}

function invoking(name: string, eventsFile: string): string[] {
  return [scratchFile("runtime.mjs", RUNTIME), bundled(name), eventsFile];
}

export async function warm(corpus: Corpus): Promise<void> {
  await deploy();
  const { handler } = await import(bundled("enrich"));
  const invoke: Contender = (texts) => {
    const events = texts.map((text, index) => noteJson(text, index));
    return async () => {
      // Each invocation writes a line of metrics.
      const { write } = process.stdout;
      process.stdout.write = (): boolean => true;
      try {
        for (const event of events) JSON.stringify(await handler(JSON.parse(event), {}));
      } finally {
        process.stdout.write = write;
      }
    };
  };
  const workloads = [SHORT, LONG, USUAL];
  await compare("The Lambda handler, warm, a note an event", corpus, workloads, { "direct invoke": invoke });
  const peaks = ["peak memory"];
  for (const { deal } of workloads) {
    peaks.push(`${await peakMegabytes(invoking("enrich", scratchFile("events", asNdjson(deal(corpus)))))} MB`);
  }
  await printTable("The Lambda handler, in a process of its own", [["", ...workloads.map(({ name }) => name)], peaks]);
}

/** Trains a site's model, and makes it live in a bucket. */
async function release(bucket: string, data: string[], aws: object): Promise<void> {
  const file = join(SCRATCH, "site.lhm");
  const models = (...args: string[]): Promise<void> =>
    runNode([BIN, "models", ...args, "--registry", `s3://${bucket}`], aws);
  await runNode([BIN, "train", ...data, "--out", file]);
  await models("publish", file);
  await models("promote", (await loadModel(file)).version);
}

/** The yardstick stays as it is when Longhand's own bundling changes. */
async function bundleUsually(): Promise<void> {
  await build({
    entryPoints: { usual: EMPTY_HANDLER },
    outdir: join(SCRATCH, "functions"),
    outExtension: { ".js": ".mjs" },
    bundle: true,
    splitting: true,
    minify: true,
    format: "esm",
    platform: "node",
    mainFields: ["module", "main"],
    banner: { js: 'import{createRequire as $require}from"node:module";const require=$require(import.meta.url);' },
  });
}

export async function cold(corpus: Corpus): Promise<void> {
  await Promise.all([deploy(), bundleUsually()]);
  const { server, put, variables: aws } = await startS3();
  const enrich = invoking("enrich", scratchFile("note-event", asNdjson(corpus.take(1))));
  const lexicon = ["--lexicon", scratchFile("ours.csv", "abbreviation,expansion\nRAU,rapid assessment unit\n")];
  const notes = ["--notes", scratchFile("site-notes.ndjson", asNdjson(corpus.take(USUAL_BATCH)))];
  await release("taught", lexicon, aws);
  await release("trained", [...lexicon, ...notes], aws);
  put("/ruled/site-rules.csv", Buffer.from("action,abbreviation,expansion\nforbid,MS,morphine sulfate\n"));
  const inS3 = (models: string): object => ({
    ...aws,
    LONGHAND_MODELS: `s3://${models}`,
    LONGHAND_NOTES: "s3://notes",
  });
  const noKey = scratchFile("no-key", "{}\n");
  const starts: Start[] = [
    ["empty middy handler with an S3 client, bundled by esbuild", invoking("usual", noKey), aws],
    ["the same, making one request", invoking("usual", scratchFile("key", '{"key":"none"}\n')), aws],
    ["the same, with no request, bundled as Longhand is", invoking("empty-handler", noKey), aws],
    ["enrich, no bucket", enrich, aws],
    ["enrich, nothing published", enrich, inS3("models")],
    ["enrich, site rules", enrich, inS3("ruled")],
    ["enrich, a model from a lexicon", enrich, inS3("taught")],
    ["enrich, a model from that and the notes", enrich, inS3("trained")],
  ];
  await compareStarts("The Lambda handler, cold: import, model load, first note", starts).finally(() => server.close());
}
