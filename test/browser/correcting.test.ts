import { expect, it } from "vitest";
import { ON_ROOM_AIR } from "../support/server-notes.ts";
import { openPage } from "./browser.ts";

it("keeps a typed meaning whole, and gives a listed one its CUI", async () => {
  const { page, button, paste, textOf } = await openPage();
  await paste(ON_ROOM_AIR);
  await button(/^RA, /).click();
  for (const meaning of ["waist:hip", "rapid assessment unit (adult)", "Rheumatoid Arthritis"]) {
    await page.getByLabel("Another meaning").fill(meaning);
    await button("Save").click();
    await button(`RA, ${meaning.toLowerCase()}, corrected`).waitFor();
  }
  await textOf("#inspector").toMatch(/rheumatoid arthritis\s+CUI C\d{7}\..*A reviewer corrected/s);
});

it("saves every quick choice, and leaves alone what is typed meanwhile", async () => {
  const { page, button, paste, hold, focused } = await openPage();
  await paste(`${`${ON_ROOM_AIR}\n`.repeat(4)}Seen by ZQXV.`);
  const [explain, save] = [await hold("mention"), await hold("correct")];
  for (const key of "ArrowRight 1 ArrowRight 1 ArrowRight 1 ArrowRight 1 n".split(" ")) await page.keyboard.press(key);
  await page.locator("#inspector:not([inert])").getByLabel("Another meaning").fill("half typ");
  explain();
  save();
  await expect.poll(() => button("RA, room air, corrected").count()).toBe(4);
  await page.keyboard.type("ed");
  expect(await page.getByLabel("Another meaning").inputValue()).toBe("half typed");

  await page.keyboard.press("Escape");
  await page.keyboard.press("Escape");
  await page.mouse.click(5, 600);
  await page.keyboard.press("n");
  await expect.poll(focused).toMatch(/^ZQXV/);
});

it("says which choice could not be saved, though the reviewer has moved on", async () => {
  const { page, paste, textOf } = await openPage();
  await paste(`${ON_ROOM_AIR} Seen by ZQXV.`);
  await page.route("**/review/correct", (route) => route.abort());
  for (const key of ["ArrowRight", "1", "n"]) await page.keyboard.press(key);
  await textOf("#inspector h3").toBe("ZQXV");
  await textOf("[role=alert]").toContain("The correction of RA was not saved");
});

it("brings back the corrections that an undone one displaced", async () => {
  const { page, button, paste } = await openPage();
  await paste("Seen by ZQXV JKWZ today.");
  async function correct(meaning: string) {
    await page.locator("#inspector:not([inert])").getByLabel("Another meaning").fill(meaning);
    await button("Save").click();
    await button(new RegExp(`${meaning}, corrected`)).waitFor();
  }
  await button(/^ZQXV/).click();
  await correct("valve team");
  await button(/^JKWZ/).click();
  await correct("joint clinic");
  await button("Close the details").click();
  await page.getByLabel("Mark a missed one").fill("ZQXV JKWZ");
  await page.locator(".place").click();
  await correct("both at once");
  await button("Undo correction").click();
  await button("ZQXV, valve team, corrected").waitFor();
  await button("JKWZ, joint clinic, corrected").waitFor();
});

it("opens each mention's details at their top on a phone", async () => {
  const { page, button, paste, textOf } = await openPage({ viewport: { width: 320, height: 560 } });
  await paste(`${ON_ROOM_AIR} Hx of MS.`);
  await button(/^RA, /).click();
  const scrolled = () => page.locator("#inspector").evaluate((card) => card.scrollTop);
  await button("Not an abbreviation").scrollIntoViewIfNeeded();
  expect(await scrolled()).toBeGreaterThan(0);
  await page.keyboard.press("ArrowRight");
  await textOf("#inspector h3").toBe("Hx");
  expect(await scrolled()).toBe(0);
});

it("gives a reason for every mention", async () => {
  const { page, button, paste, textOf } = await openPage();
  await paste(`Sent to the joint valve unit (JVU). Seen by ZQXV. Takes 5 mg daily. ${ON_ROOM_AIR}`);
  const reasons = {
    JVU: /The note itself defines it/,
    ZQXV: /suggest an abbreviation/,
    mg: /context/,
    RA: /these words/,
  };
  for (const [form, reason] of Object.entries(reasons)) {
    await button(new RegExp(`^${form}, `)).click();
    await page.getByRole("heading", { name: form, exact: true }).waitFor();
    await textOf(".why").toMatch(reason);
  }
});
