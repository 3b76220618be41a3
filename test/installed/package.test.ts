// The packed tarball, installed far from the checkout. There only `dependencies` and `files` exist, and what a
// command loads lazily fails only when that command runs.
import { execFile, spawn } from "node:child_process";
import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { mkdtempDisposableSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import { jwtVerify } from "jose";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { folderWith, jsonLines } from "../support/command.ts";
import { FhirTestServer, listenOnLoopback } from "../support/fhir-server.ts";
import { samplesOfRa } from "../support/labelled.ts";
import { pageOf, pdfOf } from "../support/pdf.ts";
import { expansionsOf, ON_ROOM_AIR, textNote } from "../support/server-notes.ts";
import { LEXICON, PROBES, PUMP, siteNotes } from "../support/training-data.ts";

const project = mkdtempDisposableSync(join(tmpdir(), "longhand-installed-"));
const installed = (path: string) => join(project.path, "node_modules/fhir-longhand", path);
const BIN = join(project.path, "node_modules/.bin/longhand");

const run = (command: string, args: string[], { cwd = project.path, env = {} } = {}) =>
  promisify(execFile)(command, args, { cwd, env: { ...process.env, NODE_PATH: "", ...env }, maxBuffer: 2 ** 28 });
const longhand = async (args: string[], options = {}) => (await run(BIN, args, options)).stdout;
const node = async (...args: string[]) => (await run(process.execPath, args)).stdout;

beforeAll(async () => {
  await run("npm", ["pack", "--pack-destination", project.path], { cwd: process.cwd() });
  const [tarball] = readdirSync(project.path);
  writeFileSync(join(project.path, "package.json"), "{}");
  await run("npm", ["install", "--no-audit", "--no-fund", "--prefer-offline", `./${tarball}`]);
});
afterAll(() => project.remove());

it("can load every package that its bundles name", async () => {
  const bundles = readdirSync(installed("dist")).filter((name) => name.endsWith(".js"));
  const code = bundles.map((name) => readFileSync(installed(`dist/${name}`), "utf8")).join();
  const names = [...new Set(code.match(/(?<=\brequire\(")[^".][^"]*(?="\))/g))];
  expect(names).toContain("jose/jwt/sign");
  const script = "process.argv.slice(2).forEach(module.constructor.createRequire(process.argv[1]))";
  await node("-e", script, installed("dist/command.js"), ...names);
});

it.each([
  ["commonjs", 'require("fhir-longhand")'],
  ["module", 'await import("fhir-longhand")'],
])("is a library for %s", async (type, library) => {
  const script = `(${library}).openAnnotator().then((it) => console.log(it.annotate("${ON_ROOM_AIR}")[0].expansion))`;
  expect(await node(`--input-type=${type}`, "-e", script)).toBe("room air\n");
});

it("has types that take the manual's calls in strict TypeScript", async () => {
  writeFileSync(
    join(project.path, "manual.mts"),
    `import { enrichResource, expandText, openAnnotator, readEnrichment, readingCopy } from "fhir-longhand";
    const annotator = await openAnnotator({ locale: "UK" });
    const mentions = annotator.annotate("HTN", { alternatives: "all", evidence: true });
    annotator.conceptsIn("HTN", mentions).map(({ cui }) => cui);
    readingCopy("HTN", mentions, "html");
    const { resource } = await enrichResource({ resourceType: "Bundle" }, { annotator, tags: true });
    for (const { text, abbreviations } of await readEnrichment(resource)) if (text) expandText(text, abbreviations);`,
  );
  const tsc = join(process.cwd(), "node_modules/.bin/tsc");
  const { stdout } = await run(tsc, ["--strict", "--noEmit", "--module", "nodenext", "manual.mts"]).catch((it) => it);
  expect(stdout).toBe("");
});

describe("on files", () => {
  const attached = (contentType: string, bytes: Buffer) =>
    JSON.stringify(textNote("a", "", { content: [{ attachment: { contentType, data: bytes.toString("base64") } }] }));
  const conclusion = `<conclusion value="${ON_ROOM_AIR}"/>`;

  it.each([
    ["PDF", attached("application/pdf", pdfOf(pageOf(ON_ROOM_AIR)))],
    ["HTML", attached("text/html", Buffer.from(`<p>${ON_ROOM_AIR}`))],
    ["RTF", attached("text/rtf", Buffer.from(`{\\rtf1\\ansi Caf\\'e9. ${ON_ROOM_AIR}}`))],
    ["another charset", attached("text/plain; charset=cp850", Buffer.from(ON_ROOM_AIR))],
    [
      "FHIR XML",
      `<DiagnosticReport xmlns="http://hl7.org/fhir"><status value="final"/>${conclusion}</DiagnosticReport>`,
    ],
  ])("enriches and strips %s", async (_, note) => {
    const cwd = folderWith({ note });
    await longhand(["enrich", "note", "--out", "out", "--report", "report.html"], { cwd });
    expect(readFileSync(join(cwd, "out/note"), "utf8")).toContain("room air");
    expect(await longhand(["strip", "out/note"], { cwd })).toBe(note);
  });

  it("enriches on threads, with a progress bar", async () => {
    const cwd = folderWith({
      "a.ndjson": jsonLines(textNote("a", ON_ROOM_AIR, { description: "x".repeat(9000) })).repeat(2200),
      "terminal.cjs": "process.stderr.isTTY = true;",
    });
    const env = { NODE_OPTIONS: "--require ./terminal.cjs" };
    await longhand(["enrich", "a.ndjson", "--threads", "2", "--out", "out"], { cwd, env });
    expect(readFileSync(join(cwd, "out/a.ndjson"), "utf8").match(/room air/g)).toHaveLength(2200);
  });

  it("trains, annotates with rules as CSV, and publishes", async () => {
    const cwd = folderWith({
      "ours.csv": LEXICON,
      "notes.jsonl": jsonLines(...siteNotes(20)),
      "rules.csv": "action,abbreviation,expansion\npin,RAU,rapid assessment unit\n",
      "note.txt": `${PROBES[PUMP]} Sent to RAU.`,
    });
    await longhand(["train", "--lexicon", "ours.csv", "--notes", "notes.jsonl", "--out", "site.lhm"], { cwd });
    const csv = await longhand(["annotate", "--csv", "--model", "site.lhm", "--rules", "rules.csv", "note.txt"], {
      cwd,
    });
    expect(csv).toMatch(new RegExp(`${PUMP}.*rapid assessment unit`, "s"));
    const version = (await longhand(["models", "publish", "site.lhm", "--registry", "models"], { cwd })).trim();
    expect(await longhand(["models", "list", "--registry", "models"], { cwd })).toContain(version);
  });

  it("evaluates the model and every baseline", async () => {
    const cwd = folderWith({ "labels.jsonl": jsonLines(...samplesOfRa(10)) });
    expect(await longhand(["evaluate", "labels.jsonl", "--report", "report.html"], { cwd })).toMatch(/^open /m);
    const figures = await longhand(["evaluate", "labels.jsonl", "--classifier", "all", "--json"], { cwd });
    expect(JSON.parse(figures).conditions[0].scores.nb.accuracy.value).toBeGreaterThan(0.5);
  });

  it.each([
    ["enrich-direct", "room air"],
    ["notify-medplum", "statusCode"],
    ["worker-file", '"batchItemFailures": []'],
    ["retrain-schedule", "verdict"],
    ["backfill-file", "run"],
    ["doctor", "check"],
  ])("invokes a function with %s", async (event, answer) => {
    const [name] = event.split("-");
    expect(await longhand(["invoke", name, installed(`samples/events/${event}.json`)])).toContain(answer);
  });
});

it("serves the page and its API", async () => {
  const server = spawn(BIN, ["serve", "--port", "0"], { cwd: folderWith({}), stdio: ["ignore", "pipe", "inherit"] });
  onTestFinished(() => void server.kill());
  const [url] = /http:\S+/.exec(String(await once(server.stdout, "data")));
  for (const path of ["", "script.js", "styles.css", "icon.svg"]) expect((await fetch(url + path)).status).toBe(200);
  const opened = await fetch(`${url}review/open`, { method: "POST", body: ON_ROOM_AIR });
  expect(await opened.text()).toContain("room air");
});

describe("beside a server and AWS", () => {
  const { privateKey, publicKey } = generateKeyPairSync("ec", { namedCurve: "P-384" });
  const pem = privateKey.export({ format: "pem", type: "pkcs8" });

  /** One answer that serves Secrets Manager and SSM, and one each for Lambda and for S3's listing. */
  async function aws() {
    const { origin, close } = await listenOnLoopback(async (request, response) => {
      await text(request);
      const findings = [{ status: "ok", check: "from the stack", detail: "" }];
      if (request.headers["x-amz-target"])
        response.end(JSON.stringify({ SecretString: pem, Parameter: { Value: pem } }));
      else if (request.url.includes("/invocations")) response.end(JSON.stringify(findings));
      else if (request.url.includes("list-type")) {
        response.end("<ListBucketResult><Contents><Key>versions/in-s3.lhm</Key></Contents></ListBucketResult>");
      } else response.writeHead(404).end("<Error><Code>NoSuchKey</Code></Error>");
    });
    onTestFinished(close);
    return { AWS_ENDPOINT_URL: origin };
  }

  async function backfill(settings, admits) {
    const server = await FhirTestServer.start();
    onTestFinished(server.close);
    server.admits = admits;
    await server.save(textNote("a"));
    const env = { ...(await aws()), LONGHAND_FHIR_TOKEN_URL: server.tokenUrl, ...settings };
    const args = ["backfill", "--fhir-server", server.baseUrl, "--out", "run", "--write-back", "--yes"];
    await longhand(args, { cwd: folderWith({}), env });
    expect(expansionsOf(await server.read("DocumentReference/a"))).toEqual(["room air"]);
    return server;
  }

  it.each(["/longhand/key", "arn:aws:secretsmanager:us-east-1:123456789012:secret:key"])(
    "signs in by SMART with the key at %s",
    async (secret) => {
      const client = { LONGHAND_FHIR_CLIENT_ID: "longhand", LONGHAND_FHIR_KEY_ID: "k", LONGHAND_FHIR_SECRET: secret };
      const isSigned = ({ body }) => jwtVerify(new URLSearchParams(body).get("client_assertion"), publicKey);
      const server = await backfill({ LONGHAND_FHIR_AUTH: "smart", ...client }, isSigned);
      expect(server.tokens.size).toBeGreaterThan(0);
    },
  );

  it("signs for HealthLake", async () => {
    const server = await backfill({ LONGHAND_FHIR_AUTH: "sigv4" }, undefined);
    expect(server.requests[0].headers.authorization).toMatch(/^AWS4-HMAC-SHA256 /);
  });

  it("reads a registry in S3, and asks a stack", async () => {
    const env = await aws();
    expect(await longhand(["models", "list", "--registry", "s3://models"], { env })).toContain("in-s3");
    expect(await longhand(["doctor", "--stack", "longhand-test"], { env })).toContain("from the stack");
  });
});
