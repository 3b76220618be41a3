import { expect, it } from "vitest";
import { enrichReport } from "../../lib/review/report/enrich-report.ts";
import { addFindings, addNote, addProblems, emptyFindings } from "../../lib/review/report/findings.ts";
import { bundleOf, documentReference, enrich, inline } from "../support/notes.ts";

async function findingsOf(...notes) {
  const findings = emptyFindings("test-1");
  const { counts } = await enrich(bundleOf("collection", ...notes), { onNote: (note) => addNote(findings, note) });
  return { counts, findings };
}

it("shows the counts, the commonest doubtful forms, what was not read and the marked notes", async () => {
  const { counts, findings } = await findingsOf(documentReference("MS or MS on RA, by ZQX", inline("x", "image/png")));
  addProblems(findings, [{ severity: "error", message: "f, line 2: not JSON" }]);
  const text = enrichReport(counts, findings)
    .replace(/<[^>]+>/g, " ")
    .replace(/\s+/g, " ");
  expect(text).toContain("Notes 1 Resolved 1 Uncertain 2 Unknown 1 Narratives not read 1");
  expect(text).toContain("MS 2 multiple sclerosis");
  expect(text).toMatch(/unsupported-type .* DocumentReference\/n1, content\[1\]\.attachment .* f, line 2: not JSON/);
  expect(text).toContain("on RA [room air] , by ZQX");
});

it("keeps everything from a note as text", async () => {
  const markup = '"><script>alert(1)</script>';
  const note = { ...documentReference(`${markup} MS SpO2 ${markup}`), id: markup, type: { text: markup } };
  const { counts, findings } = await findingsOf(note);
  const page = enrichReport(counts, findings);
  expect(page).not.toMatch(/<script|<saturation/);
  expect(page).toContain("&#34;&#62;&#60;script&#62;");
});

it("counts every note of a large batch, and keeps only the first", async () => {
  const total = emptyFindings();
  const { findings } = await findingsOf(...Array.from({ length: 150 }, () => documentReference("MS")));
  addFindings(total, findings);
  addFindings(total, findings);
  expect(total.notes).toHaveLength(200);
  expect([...total.forms.values()]).toMatchObject([{ text: "MS", count: 300 }]);
});

it("says where a list is cut", async () => {
  const { counts, findings } = await findingsOf(...Array(8).fill(documentReference(inline("x", "image/png"))));
  for (const text of "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
    findings.forms.set(text, { status: "unknown", text, count: 1, before: "", after: "" });
  expect(enrichReport(counts, findings)).toMatch(/the 25 commonest of 26 forms.*and 3 more/s);
});
