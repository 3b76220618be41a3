#!/usr/bin/env node
// Compiling the command is a third of a short run. Node's own cache is made before anything runs, so it lacks every
// function's body. This one is made as a run ends, and holds what that command called.
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { createRequire, enableCompileCache, getCompileCacheDir } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { Script } from "node:vm";
import { crc32 } from "node:zlib";

/** In a longer run the engine discards the code that only the start needs. */
const LONGEST_RUN_SECONDS = 3;
const CHECKSUM_BYTES = 4;

/** Undefined where Node's cache is turned off or cannot be made, and for a run that only prints the help. */
function cachePath(file: string, [command = "", ...rest]: string[]): string | undefined {
  const folder = getCompileCacheDir();
  if (!folder || !/^[a-z]+$/.test(command) || rest.includes("--help") || rest.includes("-h")) return undefined;
  return join(folder, `longhand-${statSync(dirname(file)).ino}-${command}`);
}

/** The engine checks only the length of the source, so the checksum covers both the source and the cache. */
function readCache(path: string, source: Buffer): Buffer | undefined {
  try {
    const stored = readFileSync(path);
    const code = stored.subarray(CHECKSUM_BYTES);
    return stored.readUInt32LE() === crc32(code, crc32(source)) ? code : undefined;
  } catch {
    return undefined;
  }
}

function writeCache(path: string, source: Buffer, code: Buffer): void {
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32LE(crc32(code, crc32(source)));
  try {
    writeFileSync(path, Buffer.concat([checksum, code]), { mode: 0o600 });
  } catch {
    // The next run only starts more slowly.
  }
}

enableCompileCache();
const file = fileURLToPath(new URL("command.js", import.meta.url));
const source = readFileSync(file);
const path = cachePath(file, process.argv.slice(2));
const cachedData = path === undefined ? undefined : readCache(path, source);
const script = new Script(`(function (require, __filename) {${source.toString("latin1")}\n})`, {
  filename: file,
  cachedData,
});
if (path !== undefined && (!cachedData || script.cachedDataRejected)) {
  process.once("exit", (status) => {
    if (status === 0 && process.uptime() < LONGEST_RUN_SECONDS) writeCache(path, source, script.createCachedData());
  });
}
script.runInThisContext()(createRequire(file), file);
