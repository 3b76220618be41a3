// Bundles every file of functions/ with the starter model into one zip, then has osls write the template.
// Needs no network and no AWS account. Arguments go to osls: `npm run package -- --stage prod`.
import { execFileSync } from "node:child_process";
import { createWriteStream, readdirSync, readFileSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { pipeline } from "node:stream/promises";
import { ZipFile } from "yazl";
import { packageFile } from "../lib/io/package-root.ts";
import { bundleFunctions } from "./bundle-functions.ts";

const ZIP = packageFile("build/longhand.zip");
const SHIPPED_FILES = ["models/starter.lhm", "models/check-set.jsonl", "LICENSE"];
/** A fixed date gives the same zip for the same code, so an unchanged stack is not deployed again. */
const ZIP_ENTRY = { mtime: new Date(2000, 0), mode: 0o100644, forceDosTimestamp: true };

const handlers = readdirSync(packageFile("functions")).map((name) => packageFile(`functions/${name}`));
const zip = new ZipFile();
for (const [path, bytes] of await bundleFunctions(handlers)) zip.addBuffer(bytes, path, ZIP_ENTRY);
for (const path of SHIPPED_FILES) zip.addBuffer(readFileSync(packageFile(path)), path, ZIP_ENTRY);
zip.end();
await mkdir(dirname(ZIP), { recursive: true });
await pipeline(zip.outputStream, createWriteStream(ZIP));

const osls = createRequire(import.meta.url).resolve("osls/bin/serverless.js");
execFileSync(process.execPath, [osls, "package", ...process.argv.slice(2)], { cwd: packageFile(""), stdio: "inherit" });
