import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { folderWith, longhand } from "../support/command.ts";
import { ON_ROOM_AIR } from "../support/server-notes.ts";
import { openPage } from "./browser.ts";

const notesOf = (...texts: string[]) =>
  folderWith({
    "notes.jsonl": texts.map((text) => JSON.stringify({ text })).join("\n"),
    "cut.json": '{"resourceType":',
  });

async function openWorklist(options: Parameters<typeof openPage>[0]) {
  const opened = await openPage(options);
  const { page, button, go } = opened;
  await go("Worklist");
  async function preview(form: string, choice: string, meaning?: string, cues?: string) {
    await page.getByLabel("Any form").fill(form);
    await button("Open").click();
    await page.getByLabel(`The form ${form}`).getByLabel(choice).check();
    if (meaning) await page.getByLabel("Meaning", { exact: true }).fill(meaning);
    if (cues) await page.getByLabel("Cue words").fill(cues);
    await button("Show what would change").click();
    return page.getByLabel("What would change").innerText();
  }
  async function save() {
    await button("Save the decision").click();
    await page.getByLabel("What would change").waitFor({ state: "detached" });
  }
  return { ...opened, preview, save };
}

it("ranks the forms in doubt, previews a decision, and applies it at once, here and in the command", async () => {
  const notes = notesOf("Sent to the ZQXV today.", "Back from the ZQXV, for ZQXV review.", "Seen by JKWZ.");
  const { page, data, button, go, paste, preview, save, textOf } = await openWorklist({ notes });
  await textOf("ol").toMatch(/^ZQXV\s+3 unknown\s+JKWZ\s+1 unknown$/);
  await textOf(".lead").toMatch(/3 notes.*1 not read/s);
  await button(/^ZQXV/).click();
  await textOf("#form").toMatch(/3 mentions in 2 notes.*No sense known.*Sent to the ZQXV today/s);

  expect(await preview("ZQXV", "Always this meaning", "valve unit (adult)")).toContain("change 3 mentions in 2 notes");
  await textOf("ol").toContain("ZQXV");
  await save();
  await textOf("ol").not.toContain("ZQXV");
  const rules = join(data, "models/site-rules.csv");
  expect((await longhand(["annotate", "--rules", rules, join(notes, "notes.jsonl")])).stdout).toContain(
    "valve unit (adult)",
  );

  await go("Review");
  await paste("Discussed with the ZQXV.");
  await button("ZQXV, valve unit (adult), resolved").click();
  await textOf(".why").toMatch(/A rule of this site.*ZQXV always means/s);
  await page.getByLabel("Another meaning").fill("valve team");
  await button("Save").click();
  await button("Undo correction").waitFor();

  await go("Decisions");
  await textOf("[aria-label=Decisions]").toMatch(
    new RegExp(`always means.*3 mentions in 2 notes.*${new Date().getFullYear()}`, "s"),
  );
  await textOf("[aria-label=Corrections]").toMatch(/Discussed with the ZQXV\.\s+valve team/);
  await button(/^Withdraw: the correction/).click();
  await page.getByRole("heading", { name: "0 corrections" }).waitFor();
  await button(/^Withdraw: ZQXV always/).click();
  await page.getByRole("heading", { name: "0 decisions" }).waitFor();
  expect(readFileSync(rules, "utf8")).not.toContain("ZQXV");
  await go("Review");
  await button("ZQXV, unknown").waitFor();
});

it("warns of the resolved mentions that a decision would overturn, and saves only what was previewed", async () => {
  const { page, button, preview, save, textOf } = await openWorklist({ notes: notesOf(ON_ROOM_AIR) });
  expect(await preview("RA", "Always this meaning", "right atrium")).toContain("from 1 resolved mention");
  await page.getByLabel("Meaning", { exact: true }).fill("right arm");
  await button("Save the decision").waitFor({ state: "detached" });
  expect(await preview("RA", "Never this meaning", "Room Air")).toMatch(
    /RA never means “room air”.*room air resolved →/s,
  );
  await save();
  await textOf(".decided").toContain("RA never means “room air”");
  await expect
    .poll(() => page.locator("#form .group h4").allInnerTexts())
    .not.toContainEqual(expect.stringContaining("room air"));
});

it("takes a form for no abbreviation, until that is withdrawn", async () => {
  const { button, go, preview, save, textOf } = await openWorklist({
    notes: notesOf("Seen by JKWZ.", "JKWZ will call."),
  });
  expect(await preview("JKWZ", "Not an abbreviation")).toMatch(/2 mentions in 2 notes.*unknown → not marked/s);
  await save();
  await textOf(".side").toContain("No mention is in doubt");
  await go("Decisions");
  await textOf("table").toMatch(/JKWZ is not an abbreviation\s+2 mentions in 2 notes/);
  await button(/^Withdraw/).click();
  await textOf("main").toContain("0 decisions");
  await go("Worklist");
  await textOf("ol").toMatch(/JKWZ\s+2 unknown/);
});

it("adds a meaning that wins near its cue words, and leaves the usual one alone", async () => {
  const [local, usual] = ["Sat at SOB with physio, feet dangling.", "Reports chest pain and SOB on exertion."];
  const { data, button, go, paste, preview, save } = await openWorklist({ notes: notesOf(local, usual) });
  const changes = await preview("SOB", "One more meaning", "side of bed", "sat, dangling, physio");
  expect(changes).toMatch(/change 1 mention in 1 note.*→ side of bed resolved/s);
  await save();
  expect(readFileSync(join(data, "notes/training/lexicon/site-lexicon.csv"), "utf8")).toContain(
    'SOB,side of bed,,"sat; dangling; physio"',
  );
  await go("Review");
  await paste("Sat on SOB for five minutes, legs dangling.");
  await button("SOB, side of bed, resolved").waitFor();
  await button("New note").click();
  await paste("Denies SOB, cough or wheeze.");
  await button("SOB, shortness of breath, resolved").waitFor();
});

it("fits every screen on a phone", async () => {
  const { page, go, preview, save } = await openWorklist({
    notes: notesOf("Sent to the ZQXV today."),
    viewport: { width: 320, height: 640 },
  });
  const width = () => page.evaluate(() => document.documentElement.scrollWidth);
  await preview("ZQXV", "Always this meaning", "valve unit");
  expect(await width()).toBe(320);
  await save();
  for (const screen of ["Decisions", "Audit", "Retrain", "Review"]) {
    await go(screen);
    await page.waitForLoadState("networkidle");
    expect(await width()).toBe(320);
  }
});
