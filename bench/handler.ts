// The `enrich` function, bundled as it is deployed.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type Server } from "node:https";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { packageFile } from "../lib/io/package-root.ts";
import { loadModel, STARTER_MODEL_PATH } from "../lib/language/model/load.ts";
import { bundleFunctions } from "../scripts/bundle-functions.ts";
import { type Corpus, LONG, SHORT, USUAL } from "./corpus.ts";
import { asNdjson, noteJson } from "./inputs.ts";
import { compareStarts, peakMegabytes, SCRATCH, type Start, scratchFile } from "./processes.ts";
import { type Contender, compare, printTable } from "./timing.ts";

/** Plays Lambda's runtime, with an event on each line of a file. */
const RUNTIME = `import { readFileSync } from "node:fs";
const { handler } = await import(process.argv[2]);
const events = readFileSync(process.argv[3]);
for (let at = 0, end; (end = events.indexOf(10, at)) >= 0; at = end + 1) {
  JSON.stringify(await handler(JSON.parse(events.toString("utf8", at, end)), {}));
}
process.exit();`;

const bundled = (name: string): string => join(SCRATCH, `functions/${name}.mjs`);

async function deploy(): Promise<void> {
  const handlers = [packageFile("functions/enrich.ts"), packageFile("bench/empty-handler.ts")];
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

/** S3 is played over TLS, whose handshakes are part of a real cold start. */
async function startS3(): Promise<[Server, variables: object]> {
  const { version } = await loadModel();
  const objects = new Map<string, string | Buffer>([
    ["/notes/", "<ListBucketResult></ListBucketResult>"],
    ["/published/pointer.json", JSON.stringify({ format: 1, current: version })],
    [`/published/versions/${version}.lhm`, readFileSync(STARTER_MODEL_PATH)],
  ]);
  const [key, cert] = [join(SCRATCH, "key.pem"), join(SCRATCH, "cert.pem")];
  const selfSigned = "req -x509 -newkey rsa:2048 -nodes -subj /CN=s3 -addext subjectAltName=IP:127.0.0.1".split(" ");
  execFileSync("openssl", [...selfSigned, "-keyout", key, "-out", cert], { stdio: "ignore" });
  const s3 = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, ({ url = "" }, response) => {
    const object = objects.get(url.split("?")[0]);
    response.statusCode = object ? 200 : 404;
    response.end(object ?? "<Error><Code>NoSuchKey</Code></Error>");
  });
  await once(s3.listen(0, "127.0.0.1"), "listening");
  const { port } = s3.address() as AddressInfo;
  return [s3, { AWS_ENDPOINT_URL: `https://127.0.0.1:${port}`, NODE_EXTRA_CA_CERTS: cert }];
}

export async function cold(corpus: Corpus): Promise<void> {
  await deploy();
  const [s3, aws] = await startS3();
  const enrich = invoking("enrich", scratchFile("note-event", asNdjson(corpus.take(1))));
  const inS3 = (models: string): object => ({
    ...aws,
    LONGHAND_MODELS: `s3://${models}`,
    LONGHAND_NOTES: "s3://notes",
  });
  const starts: Start[] = [
    ["empty middy handler with an S3 client", invoking("empty-handler", scratchFile("no-key", "{}\n")), aws],
    ["the same, making one request", invoking("empty-handler", scratchFile("key", '{"key":"none"}\n')), aws],
    ["enrich, no bucket", enrich, aws],
    ["enrich, nothing published", enrich, inS3("models")],
    ["enrich, a model from S3", enrich, inS3("published")],
  ];
  await compareStarts("The Lambda handler, cold: import, model load, first note", starts).finally(() => s3.close());
}
