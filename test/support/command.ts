import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { packageFile } from "../../lib/io/package-root.ts";
import { scratchFolder } from "./scratch-folder.ts";

export const BIN = packageFile("dist/longhand.js");

/** Runs the built command. `npm test` builds it first. */
export const longhand = (args, options = {}) =>
  spawnSync(process.execPath, [BIN, ...args], { input: "", encoding: "utf8", maxBuffer: 2 ** 28, ...options });

/** A scratch folder that holds these files. */
export function folderWith(files) {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export const jsonLines = (...values) => values.map((value) => `${JSON.stringify(value)}\n`).join("");
