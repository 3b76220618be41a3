import { expect, it } from "vitest";
import { folderWith } from "../support/command.ts";
import { ON_ROOM_AIR } from "../support/server-notes.ts";
import { openPage } from "./browser.ts";

it("hides the score until the end, keeps past audits and saves one as a page", async () => {
  const notes = folderWith({ "a.txt": `<b> ${ON_ROOM_AIR}\n`.repeat(4), "cut.json": '{"resourceType":' });
  const data = folderWith({ "models/site-rules.csv": "action,abbreviation,expansion\nforbid,MS,morphine sulfate\n" });
  const { page, button, go, saved, textOf } = await openPage({ notes, data });
  await go("Audit");
  await button("Draw a sample").click();
  await button(/^room air/).click();
  await page.getByText("Mention 2 of 4").waitFor();
  await page.reload();
  await button("Cannot tell").click();
  await page.getByText("Mention 3 of 4").waitFor();
  await page.getByLabel("Another meaning").fill("Room Air");
  await button("Save").click();
  await page.getByText("Mention 4 of 4").waitFor();
  expect(await page.locator("main").innerText()).not.toMatch(/\d right/);
  expect(await saved("Stop here, and save as a page")).toContain("not complete: 3 of 4");
  await button("Not an abbreviation").click();
  await textOf("#audit-score").toMatch(/2 of 3 right · 95% interval 20\.8% to 93\.9%.*3 mentions scored, of 4 drawn/s);
  await textOf("#audit-item").toContain("1 not read");

  await button("Draw a sample").click();
  await button(/0 of 4 labelled/).waitFor();
  await button(/66\.7% of 3 right/).click();
  const model = await page.locator("#model").innerText();
  const report = await page.context().browser().newPage();
  await report.setContent(await saved("Save as a page"));
  const text = await report.locator("main").innerText();
  await report.close();
  const today = new Date().toISOString().slice(0, 10);
  for (const fact of [today, notes, model, "MS never means “morphine sulfate”", "Scored\t3", "cut.json"])
    expect(text).toContain(fact);
  expect(text).toMatch(/<b> .*on RA.*room air\s+resolved\s+not an abbreviation/s);
});

it("takes a double click as one answer, however quickly the next mention comes", async () => {
  const { page, button, go, textOf } = await openPage({ notes: folderWith({ "a.txt": `${ON_ROOM_AIR}\n`.repeat(4) }) });
  await go("Audit");
  await button("Draw a sample").click();
  await button(/^room air/).click();
  await page.getByText("Mention 2 of 4").waitFor();
  await button(/^room air/).hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await page.reload();
  await textOf("#audit-item h3").toBe("Mention 2 of 4");
  await page.keyboard.press("1");
  await textOf("#audit-item h3").toBe("Mention 3 of 4");
});
