import { truncateSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { expect, it } from "vitest";
import { ZipFile } from "yazl";
import { DOCX_TYPE } from "../../lib/documents/narrative/format.ts";
import { LIMITS } from "../../lib/io/limits.ts";
import { folderWith } from "../support/command.ts";
import { ON_ROOM_AIR, textNote } from "../support/server-notes.ts";
import { openPage } from "./browser.ts";

const ALERT = "[role=alert]";

function wordFile(text: string) {
  const zip = new ZipFile();
  const body = `<w:body><w:p><w:r><w:t>${text}</w:t></w:r></w:p></w:body>`;
  const xml = `<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">${body}</w:document>`;
  zip.addBuffer(Buffer.from(xml), "word/document.xml");
  zip.end();
  return buffer(zip.outputStream);
}

it("names the file and the cause when a file cannot be read, and reads a Word file", async () => {
  const { page, button, choose, textOf } = await openPage();
  await choose("empty.xml", "text/xml", "");
  await textOf(ALERT).toContain("empty.xml: there is no text");
  await choose("cut.xml", "text/xml", '<DiagnosticReport xmlns="http://hl7.org/fhir"><conclusion value="98% on');
  await textOf(ALERT).toMatch(/^cut\.xml.*XML/);
  await choose("letter.xml", "text/xml", '<ClinicalDocument xmlns="urn:hl7-org:v3"><title>Letter');
  await textOf(ALERT).toMatch(/^letter\.xml: not read: the content is damaged/);
  const huge = join(folderWith({ "huge.xml": "<" }), "huge.xml");
  truncateSync(huge, LIMITS.documentBytes + 1);
  await page.locator("#file").setInputFiles(huge);
  await textOf(ALERT).toContain("huge.xml: larger than the limit of 100 MB");
  await choose("long.txt", "text/plain", "word ".repeat(2_000_001));
  await textOf(ALERT).toContain("long.txt: one note is longer than the limit of 10,000,000 characters");
  const word = await wordFile(ON_ROOM_AIR);
  await choose("cut.docx", DOCX_TYPE, word.subarray(0, -30));
  await textOf(ALERT).toMatch(/^cut\.docx: not read/);
  await choose("letter.docx", DOCX_TYPE, word);
  await button("RA, room air, resolved").waitFor();
  await textOf(ALERT).toBe("");
});

it("says in every view that a note is in another language", async () => {
  const { page, paste, textOf } = await openPage();
  await paste("Er sagt, dass er seit gestern nicht mehr hustet.");
  const cause = "Pasted note: not read: the text is in a language other than English";
  await textOf(".problems").toContain(cause);
  await page.getByText("FHIR", { exact: true }).click();
  await page.getByLabel("FHIR output").getByText("other-language").waitFor();
  await textOf(".problems").toContain(cause);
});

it("never offers or shows one note in place of another", async () => {
  const { page, button, paste, choose, saved, hold, textOf } = await openPage();
  const note = (id: string) => JSON.stringify(textNote(id));
  await paste(note("first"));
  await page.getByText("FHIR", { exact: true }).click();
  expect(JSON.parse(await saved("Download")).id).toBe("first");

  const enrichSecond = await hold("fhir");
  await button("New note").click();
  await choose("second.json", "application/json", note("second"));
  await page.getByText("Enriching…").waitFor();
  expect(await button("Download").isDisabled()).toBe(true);

  const openThird = await hold("open");
  await button("New note").click();
  await choose("third.json", "application/json", note("third"));
  await choose("fourth.json", "application/json", note("fourth"));
  await textOf(".code").toContain("fourth");
  enrichSecond();
  openThird();
  await page.locator(".busy").waitFor({ state: "detached" });
  await textOf("#file-name").toBe("fourth.json");
  expect(JSON.parse(await saved("Download")).id).toBe("fourth");
});

it("gives each note its own heading, whether it has no id or another's", async () => {
  const { page, choose } = await openPage();
  const lines = [undefined, undefined, "same", "same"].map((id) => JSON.stringify({ ...textNote("1"), id }));
  await choose("notes.ndjson", "application/x-ndjson", lines.join("\n"));
  await expect.poll(() => page.locator("#note h3").count()).toBe(4);
});

it("shows a long note's correction in the FHIR view, on its own and with a confidence of 1", async () => {
  const { page, button, choose, textOf } = await openPage();
  await choose("long.txt", "text/plain", `${ON_ROOM_AIR}\n${ON_ROOM_AIR}\n${"The family visited.\n".repeat(15_000)}`);
  await button(/^RA, /).first().click();
  await page.keyboard.press("1");
  await page.getByText("FHIR", { exact: true }).click();
  await textOf(".code").toContain("room air");
  const { extension } = JSON.parse(await page.locator(".code").innerText());
  const confidences = extension.flatMap((one) => one.extension.filter(({ url }) => url === "confidence"));
  expect(confidences.map(({ valueDecimal }) => valueDecimal === 1).sort()).toEqual([false, true]);
});

it("keeps an open note through a reload, and warns before one that is only typed is lost", async () => {
  const { page, button, paste, saved } = await openPage();
  await paste(ON_ROOM_AIR);
  await page.reload();
  await button("RA, room air, resolved").waitFor();
  expect(await page.evaluate(() => JSON.stringify([sessionStorage, localStorage]))).not.toContain("on RA");
  await page.getByText("Reading", { exact: true }).click();
  expect(await saved("Save the reading copy")).toContain("room air");

  await button("New note").click();
  await page.getByRole("textbox", { name: "Note" }).fill("Half a note");
  const asked = page.waitForEvent("dialog");
  await page.evaluate(() => void setTimeout(() => location.reload()));
  expect((await asked).type()).toBe("beforeunload");
  await (await asked).dismiss();
});

it("keeps a table's cells apart", async () => {
  const { page, choose } = await openPage();
  await choose("labs.html", "text/html", "<table><tr><td>Sodium</td><td>138</td><td>4</td></tr></table>");
  const [first, second] = await Promise.all(
    ["138", "4"].map((cell) => page.locator("#note").getByText(cell, { exact: true }).boundingBox()),
  );
  expect(second.x - first.x - first.width).toBeGreaterThan(15);
});
