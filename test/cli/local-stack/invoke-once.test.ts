import { readdirSync, readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { FUNCTIONS } from "../../../lib/cli/local-stack/functions.ts";
import { invokeOnce } from "../../../lib/cli/local-stack/invoke-once.ts";
import { packageFile } from "../../../lib/io/package-root.ts";
import { FolderStore } from "../../../lib/io/stores/folder-store.ts";
import { scratchFolder } from "../../support/scratch-folder.ts";
import { expansionsOf, textNote } from "../../support/server-notes.ts";

async function invoke(sample: string, options = {}) {
  const told: string[] = [];
  const event = JSON.parse(readFileSync(packageFile(`samples/events/${sample}.json`), "utf8"));
  const terminal = { environment: {}, report: () => {}, tell: (message: string) => told.push(message) };
  return { result: await invokeOnce(sample.split("-")[0], event, options, terminal), told };
}

it("knows every function, and each has a sample event", () => {
  const names = (folder: string) =>
    [...new Set(readdirSync(packageFile(folder)).map((file) => file.split(/[-.]/)[0]))].sort();
  expect(Object.keys(FUNCTIONS).sort()).toEqual(names("functions"));
  expect(names("samples/events")).toEqual(names("functions"));
});

it("returns a function's result", async () => {
  expect(expansionsOf((await invoke("enrich-direct")).result)).toContain("room air");
});

it.each(["notify-hapi", "notify-medplum", "notify-healthlake"])("tells what %s would queue", async (sample) => {
  expect((await invoke(sample)).told).toEqual([expect.stringMatching(/^would queue .*DocumentReference\/ed-note/)]);
});

it("works on the samples in a scratch folder, and tells what was written", async () => {
  expect(await invoke("worker-file")).toEqual({
    result: { batchItemFailures: [] },
    told: [expect.stringContaining("wrote notes/outbox/files/ed-note.json")],
  });
});

it("works on a data folder as it is, and keeps the result, hidden from Git", async () => {
  const data = scratchFolder();
  const store = new FolderStore(data);
  await store.put("notes/inbox/ed-note.json", JSON.stringify(textNote("1")));
  await invoke("worker-file", { data });
  expect(readFileSync(store.address(".gitignore"), "utf8")).toBe("*\n");
  expect(expansionsOf(JSON.parse(readFileSync(store.address("notes/outbox/files/ed-note.json"), "utf8")))).toEqual([
    "room air",
  ]);
});
