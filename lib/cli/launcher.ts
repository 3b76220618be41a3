#!/usr/bin/env node
// Runs the bundled command with the bytecode that the build saved: compiling it is a quarter of a short run.
// Node 20 has no `module.enableCompileCache`. Another release of Node rejects the bytecode and compiles as usual.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { Script } from "node:vm";
import { crc32 } from "node:zlib";
import { packageFile } from "../io/package-root.ts";

const filename = packageFile("dist/command.js");
const source = readFileSync(filename);
// V8 checks only the length of the source, so the name carries its checksum.
const cachePath = packageFile(`dist/command-${crc32(source)}.bytecode`);
const script = new Script(`(function (require, __filename) {${source}\n})`, {
  filename,
  cachedData: existsSync(cachePath) ? readFileSync(cachePath) : undefined,
});

const savePath = process.env.LONGHAND_SAVE_BYTECODE;
if (savePath) process.on("exit", () => writeFileSync(savePath, script.createCachedData()));
script.runInThisContext()(createRequire(filename), filename);
