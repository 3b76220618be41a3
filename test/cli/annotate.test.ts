import { parse } from "csv-parse/sync";
import { expect, it } from "vitest";
import { folderWith, jsonLines, longhand } from "../support/command.ts";

const NOTE = "Saturating 98% on RA.\n";
const annotate = (args, input, cwd) => longhand(["annotate", ...args], { input, cwd });
const linesOf = (output) =>
  output
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

it("prints a table of a note on standard input, with no colour or control characters", () => {
  const { stdout, status } = annotate([], `\x1b[2J ${NOTE}`.replace("on", "\x07on"));
  expect(status).toBe(0);
  expect(stdout).toMatch(/^RA +room air +C\d{7} +0\.\d{3} +resolved +.*on RA\.$/m);
  expect(stdout).not.toMatch(/[^\P{Cc}\n]/u);
});

it("answers each line under its own id, and reports bad lines without losing the rest", () => {
  const input = `{"id":12345678901234567890,"text":""}\n{"text":1}\n\nSecret\n${jsonLines({ id: "a", text: NOTE }, { text: "" })}`;
  const { stdout, stderr, status } = annotate(["--jsonl", "--alternatives"], input);
  const [, second, third] = linesOf(stdout);
  expect(stdout).toMatch(/^\{"id":12345678901234567890,"abbreviations":\[\]\}\n/);
  expect(second).toMatchObject({ id: "a", abbreviations: [{ start: 18, end: 20, expansion: "room air" }] });
  expect(second.abbreviations[0].alternatives.map(({ expansion }) => expansion)).toContain("rheumatoid arthritis");
  expect(third.id).toBe(6);
  expect(stderr).toMatch(/^longhand: standard input, line 2: .*\nlonghand: standard input, line 4: not JSON.*\n$/);
  expect(status).toBe(1);
});

it("writes CSV in which no cell is a formula", () => {
  const rows = parse(annotate(["--jsonl", "--csv"], jsonLines({ id: "=1+1", text: NOTE })).stdout, { columns: true });
  expect(rows).toMatchObject([{ id: "'=1+1", start: "18", text: "RA", expansion: "room air", status: "resolved" }]);
});

it("expands a folder's notes inline", () => {
  const cwd = folderWith({ "notes/a.txt": NOTE, "notes/b.txt": `\ufeff${NOTE}`, "notes/c.png": "x" });
  expect(annotate(["--expand", "notes"], "", cwd).stdout).toBe("Saturating 98% on RA [room air].\n".repeat(2));
});

it("follows the site's rules", () => {
  const cwd = folderWith({ "rules.csv": "action,abbreviation,expansion\npin,RA,ambient air\n" });
  const [{ abbreviations }] = linesOf(annotate(["--json", "--rules", "rules.csv"], NOTE, cwd).stdout);
  expect(abbreviations).toMatchObject([{ text: "RA", expansion: "ambient air" }]);
});

const attached = (text, rest = {}) => ({
  resourceType: "DocumentReference",
  content: [{ attachment: { contentType: "text/plain", data: Buffer.from(text).toString("base64") } }],
  ...rest,
});

it("reads every kind of note file by its content, with offsets in each narrative's text", () => {
  const text = NOTE.trim();
  const files = {
    "notes/a.json": JSON.stringify(attached(text, { id: "a" })),
    "notes/b.xml": `<DiagnosticReport xmlns="http://hl7.org/fhir"><conclusion value="${text}"/></DiagnosticReport>`,
    "notes/c.jsonl": jsonLines({ id: 7, text }, attached(text, { id: "c" })),
    "notes/d.txt": `{\\rtf1 ${text}}`,
    "notes/e.html": `<p>Saturating <b>98%</b> on RA.</p>`,
  };
  const { stdout, stderr } = annotate(["--json", "notes"], "", folderWith(files));
  const abbreviations = [expect.objectContaining({ start: 18, end: 20, expansion: "room air" })];
  expect(stderr).toBe("");
  expect(linesOf(stdout)).toEqual([
    { id: "DocumentReference/a", path: "DocumentReference.content[0].attachment", abbreviations },
    { id: "notes/b.xml: DiagnosticReport", path: "DiagnosticReport.conclusion", abbreviations },
    { id: 7, abbreviations },
    { id: "DocumentReference/c", path: "DocumentReference.content[0].attachment", abbreviations },
    { id: "notes/d.txt", abbreviations },
    { id: "notes/e.html", abbreviations },
  ]);
});

it("says what it did not read, and reads a restricted note only when it is allowed to", () => {
  const restricted = JSON.stringify(attached(NOTE, { id: "r", meta: { security: [{ code: "R" }] } }));
  const files = { "a.json": restricted, "b.json": '{"resourceType":"Patient"}', "c.xml": '<?xml version="1.0"?><a/>' };
  const { stdout, stderr, status } = annotate(Object.keys(files), "", folderWith(files));
  expect(stderr).toMatch(/DocumentReference\/r\.content.*restricted.*\n.*b\.json: holds no note\n.*c\.xml: not read/);
  expect({ stdout, status }).toEqual({ stdout: "", status: 1 });
  const rows = parse(annotate(["--csv", "--allow-restricted"], restricted).stdout, { columns: true });
  expect(rows).toMatchObject([{ id: "DocumentReference/r", path: "DocumentReference.content[0].attachment" }]);
});

it("names a damaged model", () => {
  const { stderr, status } = annotate(["--model", "m.lhm"], NOTE, folderWith({ "m.lhm": "x" }));
  expect(stderr).toMatch(/^longhand: m\.lhm: not a Longhand model/);
  expect(status).toBe(1);
});

it("prints a reading copy as text, as JSON and as a page in which a note stays text", () => {
  const note = "Given 5 mg. <b>Saturating 98% on RA. Saturating 97% on RA.\n";
  const copy = note.replace("RA", "RA [room air]");
  expect(annotate(["--reading-copy", "text"], note).stdout).toBe(copy);
  const lines = jsonLines({ id: "<i>", text: note });
  expect(linesOf(annotate(["--jsonl", "--reading-copy", "text"], lines).stdout)).toEqual([{ id: "<i>", text: copy }]);
  const page = annotate(["--reading-copy", "html"], lines).stdout;
  expect(page).toMatch(/^<!doctype html>.*<h2>&#60;i&#62;<\/h2>.*&#60;b&#62;.*<abbr title="room air">RA<\/abbr>/s);
  expect(annotate(["--reading-copy", "pdf"], note)).toMatchObject({ status: 2, stderr: /text, html/ });
});
