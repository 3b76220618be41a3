import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { folderWith, jsonLines, longhand } from "../support/command.ts";
import { documentReference, inline } from "../support/notes.ts";

const note = JSON.stringify(documentReference("Known HTN."), undefined, 2);

it("follows a linked folder once, and names what it skips", () => {
  const cwd = folderWith({ "notes/a.txt": "HTN", "notes/old.doc": "", "elsewhere/b.txt": "CKD" });
  for (const [target, name] of Object.entries({ "../elsewhere": "linked", ".": "loop", gone: "broken" })) {
    symlinkSync(target, join(cwd, "notes", name));
  }
  const { stdout, stderr, status } = longhand(["annotate", "--json", "notes"], { cwd });
  expect(stdout.match(/notes\/[^"]+/g)).toEqual(["notes/a.txt", "notes/linked/b.txt"]);
  expect(stderr).toMatch(/skipped broken: the link leads nowhere\n.*skipped old\.doc: only \.txt/);
  expect(status).toBe(0);
});

it("the report names the files that enrich did not take", () => {
  const cwd = folderWith({ "in/a.json": note, "in/b.doc": "HTN" });
  longhand(["enrich", "in", "--report", "report.html"], { cwd });
  const report = readFileSync(join(cwd, "report.html"), "utf8");
  expect(report).toContain("skipped b.doc");
  expect(report).not.toContain("Every narrative was read");
});

it("the report reads notes that are no FHIR, and they get no result", () => {
  const cwd = folderWith({
    "in/a.json": note,
    "in/b.txt": "Known CKD.",
    "in/c.rtf": "{\\rtf1 Known COPD.}",
    "in/d.xml": '<section xmlns="urn:hl7-org:v3"><text>Known GERD.</text></section>',
    "out/b.txt": "mine",
    "named.txt": "Known CHF.",
  });
  const { stdout, stderr, status } = longhand(["enrich", "in", "named.txt", "--out", "out", "--report", "r.html"], {
    cwd,
  });
  expect([stdout, status]).toEqual(["", 0]);
  expect(stderr).toMatch(/report only.*: in\/b.txt, in\/c.rtf, in\/d.xml, named.txt\n.*5 notes: 5 resolved/);
  const report = readFileSync(join(cwd, "r.html"), "utf8");
  for (const sense of ["hypertension", "chronic kidney", "obstructive", "reflux", "heart failure"]) {
    expect(report).toContain(sense);
  }
  expect(readdirSync(join(cwd, "out"))).toEqual(["a.json", "b.txt"]);
  expect(readFileSync(join(cwd, "out/b.txt"), "utf8")).toBe("mine");
});

it.each(["annotate", "enrich"])("%s states the limit that a narrative is past", (command) => {
  const input = JSON.stringify(documentReference("a".repeat(10_000_001)));
  expect(longhand([command], { input }).stderr).toContain(
    "attachment: not read: the content is past the limit of 10,000,000 characters\n",
  );
});

it("train says which narratives it could not read", () => {
  const attachments = [{ ...inline(""), data: "*" }, inline("%PDF-1.4", "application/pdf"), { url: "Binary/1" }];
  const input = JSON.stringify(documentReference("Known HTN.", ...attachments));
  const { stderr, status } = longhand(["train", "--notes", "-", "--out", "site.lhm"], { cwd: folderWith({}), input });
  expect(stderr).toMatch(/\[1\].*base64.*\n.*\[2\].*damaged.*\n.*\[3\].*not fetched/);
  expect(status).toBe(1);
});

it("names the cause when FHIR stands in a Markdown fence or after a comment", () => {
  const cwd = folderWith({
    "a.md": `Here it is:\n\n\`\`\`json\n${note}\n\`\`\`\n`,
    "b.txt": `// exported\n${note}`,
    "c.json": `\`\`\`json\n${note}\n\`\`\`\n`,
    "d.txt": '```xml\n<Composition xmlns="http://hl7.org/fhir"/>\n```',
  });
  const { stdout, stderr, status } = longhand(["annotate", "."], { cwd });
  expect([stdout, status]).toEqual(["", 1]);
  expect(stderr.match(/Markdown fence/g)).toHaveLength(4);
  expect(stderr).toContain("a.md, line 4");
});

it("reads a bare CDA section, and a note in Windows-1252", () => {
  const cwd = folderWith({
    "a.xml": '<?xml version="1.0"?><section><title>PMH</title><text><item>HTN</item></text></section>',
    "b.txt": Buffer.from("the patient\x92s note", "latin1"),
    "c.xml": '<section xmlns="urn:hl7-org:v3"><text>in full</text></section>',
  });
  expect(longhand(["annotate", "--expand", "."], { cwd }).stdout).toBe(
    "HTN [hypertension]\nthe patient’s note\nin full",
  );
});

it("answers a line in another language with its outcome", () => {
  const input = jsonLines({ id: "de", text: "Er sagt, dass er seit gestern nicht mehr hustet." });
  const { stdout, stderr, status } = longhand(["annotate", "--jsonl"], { input });
  expect([JSON.parse(stdout), status]).toEqual([{ id: "de", outcome: "other-language", abbreviations: [] }, 0]);
  expect(stderr).toContain("line 1: not read: the text is in a language other than English");
});
