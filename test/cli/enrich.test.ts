import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, closeSync, openSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { expect, it } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { BIN, folderWith, jsonLines, longhand } from "../support/command.ts";
import { documentReference } from "../support/notes.ts";

const NOTE = documentReference("Saturating 98% on RA.");
const LINE = jsonLines(NOTE);

it("enriches standard input, and strip gives it back", () => {
  const { stdout, stderr, status } = longhand(["enrich"], { input: LINE });
  expect([status, stderr]).toEqual([0, "longhand: 1 note: 1 resolved, 0 uncertain, 0 unknown\n"]);
  expect(stdout).toContain('"room air"');
  expect(longhand(["strip"], { input: stdout }).stdout).toBe(LINE);
});

it("shows the same abbreviation in three senses in the samples, as npm start runs it", () => {
  const { stdout } = longhand(manifest.scripts.start.split(" ").slice(2));
  for (const sense of ["room air", "right atrium", "rheumatoid arthritis"]) {
    expect(stdout).toMatch(new RegExp(`^RA +${sense}\\?? +C\\d{7}`, "m"));
  }
});

it("mirrors a folder, keeps gzip and permissions, leaves no file for a bad one, and writes the report", () => {
  const cwd = folderWith({
    "in/a.json": "Secret",
    "in/b/c.ndjson.gz": gzipSync(LINE + LINE),
    "in/cut.ndjson.gz": gzipSync(LINE + LINE).subarray(0, -6),
  });
  chmodSync(join(cwd, "in/b/c.ndjson.gz"), 0o600);
  const { stderr, status } = longhand(["enrich", "in", "--out", "out", "--report", "r.html"], { cwd });
  expect(status).toBe(1);
  expect(stderr).toMatch(/a\.json: not JSON.*\n.*cut\.ndjson\.gz: the gzip data is damaged/);
  expect(stderr).not.toContain("Secret");
  expect(readdirSync(join(cwd, "out"))).toEqual(["b"]);
  const result = join(cwd, "out/b/c.ndjson.gz");
  expect(String(gunzipSync(readFileSync(result))).match(/"room air"/g)).toHaveLength(2);
  expect(statSync(result).mode & 0o777).toBe(0o600);
  expect(readFileSync(join(cwd, "r.html"), "utf8")).toMatch(/a\.json: not JSON.*\[room air\]/s);
});

it("runs again after it was killed, under the same process id, and removes the draft", () => {
  const cwd = folderWith({ "in/a.json": LINE, "out/.other.json.7.partial": "", "out/.a.json.7.partial": LINE });
  const killed = 'data:text/javascript,Object.defineProperty(process,"pid",{value:7})';
  const { status } = longhand(["enrich", "in", "--out", "out"], {
    cwd,
    env: { ...process.env, NODE_OPTIONS: `--import=${encodeURI(killed)}` },
  });
  expect([status, readdirSync(join(cwd, "out"))]).toEqual([0, [".other.json.7.partial", "a.json"]]);
});

it("leaves no earlier result in place of a file that now fails", () => {
  const cwd = folderWith({ "in/a.json": "{", "out/a.json": LINE });
  expect(longhand(["enrich", "in", "--out", "out"], { cwd }).status).toBe(1);
  expect(readdirSync(join(cwd, "out"))).toEqual([]);
});

it("never overwrites its input, under any name", () => {
  const cwd = folderWith({ "in/a.json": LINE, "other/a.json": LINE });
  symlinkSync("in", join(cwd, "link"));
  const appending = openSync(join(cwd, "in/a.json"), "a");
  for (const [args, cause, stdout = "pipe"] of [
    [["in", "--out", "link"], "would overwrite this input"],
    [["in", "--report", "in/a.json"], "would overwrite this input"],
    [["in"], "would overwrite this input", appending],
    [["in", "other", "--out", "out"], "two results would be written to this one file"],
  ]) {
    const { stderr, status } = longhand(["enrich", ...args], { cwd, stdio: ["pipe", stdout, "pipe"] });
    expect([status, stderr]).toEqual([1, expect.stringContaining(cause)]);
  }
  closeSync(appending);
  expect(readFileSync(join(cwd, "in/a.json"), "utf8")).toBe(LINE);
});

it("gives the same output, messages and report on several threads as on one", () => {
  const padded = Array.from({ length: 2000 }, (_, id) =>
    jsonLines({ ...NOTE, id: `n${id}`, description: "x".repeat(9000) }),
  );
  const cwd = folderWith({
    "in/a.ndjson": padded.toSpliced(1500, 0, "oops\n").join(""),
    "in/b.json": "{",
    "in/c.json": LINE,
  });
  const [one, three] = ["1", "3"].map((threads) => {
    const { stdout, stderr, status } = longhand(["enrich", "in", "--threads", threads, "--report", "r.html"], { cwd });
    return [stdout, stderr, status, readFileSync(join(cwd, "r.html"), "utf8")].join();
  });
  expect(one.includes("a.ndjson, line 1501: not JSON") && one.includes("2,001 notes")).toBe(true);
  expect(three === one).toBe(true);
});

it("ends quietly when its reader closes the pipe", async () => {
  const child = spawn(process.execPath, [BIN, "enrich", "a.ndjson"], {
    cwd: folderWith({ "a.ndjson": LINE.repeat(5000) }),
  });
  let stderr = "";
  child.stderr.on("data", (text) => {
    stderr += text;
  });
  await once(child.stdout, "data");
  child.stdout.destroy();
  expect([(await once(child, "close"))[0], stderr]).toEqual([0, ""]);
});

it.each([[["enrich", "--threshold", "2"]], [["enrich", "--out", "x"]], [["enrch"]]])(
  "exits 2 for the usage %j",
  (args) => {
    const { status, stderr } = longhand(args);
    expect([status, stderr]).toEqual([2, expect.stringMatching(/^longhand: .*--help/s)]);
  },
);
