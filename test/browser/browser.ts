import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { type Browser, type BrowserContextOptions, chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { BIN } from "../support/command.ts";
import { scratchFolder } from "../support/scratch-folder.ts";

let browser: Browser;

beforeAll(async () => {
  const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  browser = await chromium.launch({ executablePath });
});

afterAll(() => browser.close());

/** The page of a fresh `longhand serve`. The test fails on a script error, a policy violation or a request elsewhere. */
export async function openPage({
  notes,
  data = scratchFolder(),
  ...options
}: BrowserContextOptions & { notes?: string; data?: string } = {}) {
  const command = [BIN, "serve", "--port", "0", "--data", data, ...(notes ? ["--notes", notes] : [])];
  const server = spawn(process.execPath, command, { stdio: ["ignore", "pipe", "inherit"] });
  onTestFinished(() => void server.kill());
  const [url] = /http:\S+/.exec(String(await once(server.stdout, "data")));

  const page = await browser.newPage(options);
  const faults: string[] = [];
  page.on("pageerror", ({ message }) => faults.push(message));
  page.on("console", (line) => line.text().includes("Content Security Policy") && faults.push(line.text()));
  page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);

  const button = (name: string | RegExp) => page.getByRole("button", { name, exact: true });
  async function paste(text: string) {
    await page.getByRole("textbox", { name: "Note" }).fill(text);
    await button("Annotate").click();
    await button("New note").waitFor();
  }
  /** The accessible name of what has the focus. */
  const focused = () => page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
  const go = (screen: string) => page.getByRole("navigation").getByRole("link", { name: screen }).click();
  const choose = (name: string, mimeType: string, content: string | Buffer) =>
    page.locator("#file").setInputFiles({ name, mimeType, buffer: Buffer.from(content) });
  /** What pressing a button downloads. */
  async function saved(name: string) {
    const [download] = await Promise.all([page.waitForEvent("download"), button(name).click()]);
    return readFileSync(await download.path(), "utf8");
  }
  /** Keeps back the next request of a kind, until the returned function is called. */
  async function hold(call: string) {
    const { promise, resolve } = Promise.withResolvers<void>();
    await page.route(`**/review/${call}*`, (route) => promise.then(() => route.continue()), { times: 1 });
    return resolve;
  }
  const textOf = (selector: string) => expect.poll(() => page.locator(selector).innerText());
  return { page, data, button, paste, focused, go, choose, saved, hold, textOf };
}
