import { expect, it } from "vitest";
import { FolderStore } from "../../lib/io/stores/folder-store.ts";
import { expansionsOf, ON_ROOM_AIR, textNote } from "../support/server-notes.ts";
import { openPage } from "./browser.ts";

it("keeps a corrected sense through retraining, in every view", async () => {
  const { page, button, paste, go, saved, data, textOf } = await openPage();
  const note = `${ON_ROOM_AIR}\nThe RA went through the study's consent form.`;
  await paste(note);
  const starter = await page.locator("#model").textContent();
  await button("RA, room air, resolved").first().click();
  await expect
    .poll(() => page.locator("#inspector").innerText())
    .toMatch(/room air\s+CUI C\d{7}.*these words most of all/s);
  await button(/^RA, /).last().click();
  await page.locator("#inspector:not([inert])").waitFor();
  await page.getByLabel("Another meaning").fill("research assistant");
  await button("Save").click();
  await button("RA, research assistant, corrected").waitFor();

  await go("Retrain");
  await button("Retrain now").click();
  await page.getByText("1 correction holds for its own note only").waitFor({ timeout: 90_000 });
  await textOf(".verdict h3").toContain("some teaching was not learned");
  await textOf("[aria-label=Lessons]").toMatch(/RA.*corrections\s+0 of 1\s+Not learned.*add the sense to the lexicon/s);
  await new FolderStore(data).put("notes/training/lexicon/ours.csv", "abbreviation,expansion\nRA,research assistant\n");
  await button("Retrain now").click();
  await page.getByRole("heading", { name: "The new model is live" }).waitFor({ timeout: 90_000 });
  await expect.poll(() => page.locator("#model").textContent()).not.toBe(starter);
  await page.reload();
  await page.getByRole("heading", { name: "The new model is live" }).waitFor();
  await go("Review");
  await button("RA, research assistant, corrected").waitFor();
  await page.getByText("Reading", { exact: true }).click();
  expect(await page.locator("#note").innerText()).toMatch(/The RA \[research assistant\]/);
  await page.getByText("FHIR", { exact: true }).click();
  await page.getByLabel("FHIR output").getByText("research assistant").waitFor();
  const enriched = await saved("Download");
  expect(expansionsOf(JSON.parse(enriched))).toEqual(["room air", "research assistant"]);
});

it("shows markup in a note, a sense and a file's name as text, and runs none of it", async () => {
  const { page, button, paste } = await openPage();
  const markup = `<img src="x" onerror="window.ran = true"><script>window.ran = true</script>`;
  await paste(`${markup} ${ON_ROOM_AIR}`);
  expect(await page.locator("#note").textContent()).toBe(`${markup} ${ON_ROOM_AIR}`);
  await button(/^RA, /).click();
  await page.getByLabel("Another meaning").fill(markup);
  await button("Save").click();
  await button("Undo correction").waitFor();
  await page.getByText("Reading", { exact: true }).click();
  expect(await page.locator("#note .corrected").textContent()).toContain(markup);

  const note = {
    resourceType: "Composition",
    title: markup,
    section: [{ title: markup, text: { div: `<div>${markup} on RA</div>` } }],
  };
  await button("New note").click();
  await page
    .locator("#file")
    .setInputFiles({ name: "<i>.json", mimeType: "text/plain", buffer: Buffer.from(JSON.stringify(note)) });
  await page.getByRole("heading", { name: "<i>.json", exact: true }).waitFor();
  expect(await page.locator("#note h4").textContent()).toBe(markup);
  expect(await page.locator("main :is(img, script, i)").count()).toBe(0);
  expect(await page.evaluate(() => "ran" in window)).toBe(false);
});

it("steps, corrects, undoes and marks a missed one by keyboard alone", async () => {
  const { page, button, paste, focused } = await openPage();
  await paste(`Seen by ZQXV today. ${ON_ROOM_AIR} Needs JKWZ and zorb.`);
  const press = async (key: string, name: RegExp) => {
    await page.keyboard.press(key);
    await expect.poll(focused).toMatch(name);
  };
  await press("n", /^ZQXV/);
  await press("n", /^JKWZ/);
  await press("n", /^ZQXV/);
  await press("ArrowRight", /^RA, room air, resolved/);
  await press("2", /^RA, (?!room air).*, corrected/);
  await press("Enter", /room air/);
  await press("Escape", /^RA, /);
  await button("Undo correction").press("Enter");
  await expect.poll(focused).toBe("RA, room air, resolved");
  await press("p", /^ZQXV/);
  await button("Not an abbreviation").press("Enter");
  await expect.poll(focused).toBe("ZQXV, not an abbreviation");

  await page.keyboard.press("Escape");
  await page.keyboard.press("Tab");
  await page.keyboard.type("zorb");
  await press("Tab", /and zorb/);
  await page.keyboard.press("Enter");
  await page.locator("#inspector input:focus").waitFor();
  await page.keyboard.type("pain scale 1");
  await press("Enter", /^zorb, pain scale 1, corrected/);
});

it("marks a missed one that is selected with the pointer, on a phone's screen", async () => {
  const { page, button, paste } = await openPage({ viewport: { width: 320, height: 640 } });
  await paste("zorb helped");
  await page.locator("#note .text").dblclick({ position: { x: 10, y: 12 } });
  await page.getByLabel("Another meaning").fill("zorbing");
  await button("Save").click();
  await button("zorb, zorbing, corrected").waitFor();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
});

it("opens a dropped file of 1 MB in parts, and steps across them", async () => {
  const { page, button, focused } = await openPage();
  const note = textNote("long", `${`${ON_ROOM_AIR}\n`.repeat(32_000)}Seen by ZQXV.`);
  await page.evaluate((json) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([json], "long.json"));
    document.dispatchEvent(new DragEvent("drop", { dataTransfer }));
  }, JSON.stringify(note));
  await button("Next part").waitFor();
  expect(await page.locator("#note .mark").count()).toBeLessThan(500);
  await page.keyboard.press("n");
  await expect.poll(focused).toMatch(/^ZQXV/);
  expect(await page.locator("#part").inputValue()).toBe(await page.locator("#part-count").textContent());
});

it("says what is wrong with bad input, and keeps what was pasted", async () => {
  const { page, button } = await openPage();
  await page.getByRole("textbox", { name: "Note" }).fill('{"resourceType": ');
  await button("Annotate").click();
  await expect.poll(() => page.getByRole("alert").textContent()).toContain("JSON");
  expect(await page.getByRole("textbox", { name: "Note" }).inputValue()).toBe('{"resourceType": ');
});
