// Bundles the command, its worker threads, the review page and the library into dist/, with the library's types.
// Each file is replaced in one step, so a command may run meanwhile.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { crc32 } from "node:zlib";
import { type BuildOptions, build, type Plugin } from "esbuild";
import { packageFile } from "../lib/io/package-root.ts";

/** dist/NAME.js, from its source. They are CommonJS, which starts faster than ES modules: no top-level await. */
const ENTRY_POINTS: Record<string, string> = {
  longhand: "lib/cli/launcher.ts",
  command: "lib/cli/main.ts",
  index: "lib/index.ts",
  "batch-worker": "lib/cli/batch/worker.ts",
};

/** Every run needs these, and finding a package on disk takes longer than running it. */
const BUNDLED_PACKAGES = ["commander", "picocolors"];

/** esbuild takes a required package for CommonJS, whose default export is the whole module. These are ES modules. */
const defaultExports: Plugin = {
  name: "default-exports",
  setup({ onResolve, onLoad }): void {
    const namespace = "default-export";
    onResolve({ filter: /^(@middy\/core|p-limit)$/, namespace: "file" }, ({ path }) => ({ path, namespace }));
    onLoad({ filter: /./, namespace }, ({ path }) => ({
      contents: `export default require("${path}").default;`,
      resolveDir: packageFile(""),
    }));
  },
};

const BIN = packageFile("dist/longhand.js");

function replaceFile(path: string, contents: string): void {
  const draft = `${path}.${process.pid}`;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(draft, contents, { mode: path === BIN ? 0o755 : 0o644 });
  renameSync(draft, path);
}

/** esbuild leaves regular expressions as they are written, and one character past ASCII makes a file slow to decode. */
function inAscii(code: string): string {
  return code.replace(/[\x80-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

async function bundle(options: BuildOptions): Promise<void> {
  const { outputFiles } = await build({ ...options, bundle: true, write: false });
  for (const { path, text } of outputFiles) replaceFile(path, path.endsWith(".js") ? inAscii(text) : text);
}

/** Saves the bytecode of all that one short note runs through, for lib/cli/launcher.ts. */
function saveBytecode(): void {
  const path = packageFile(`dist/command-${crc32(readFileSync(packageFile("dist/command.js")))}.bytecode`);
  const draft = `${path}.${process.pid}`;
  const { status } = spawnSync(process.execPath, [BIN, "annotate"], {
    input: "HPI: Pt with heart failure (HF), 98% on RA. Furosemide 40 mg PO q12h.\n",
    env: { ...process.env, LONGHAND_SAVE_BYTECODE: draft },
  });
  if (status === 0) renameSync(draft, path);
  rmSync(draft, { force: true });
  for (const name of readdirSync(packageFile("dist"))) {
    if (name.endsWith(".bytecode") && name !== basename(path)) rmSync(packageFile(`dist/${name}`), { force: true });
  }
}

await bundle({
  absWorkingDir: packageFile(""),
  entryPoints: ENTRY_POINTS,
  outdir: "dist",
  packages: "external",
  alias: Object.fromEntries(BUNDLED_PACKAGES.map((name) => [name, `./node_modules/${name}`])),
  plugins: [defaultExports],
  format: "cjs",
  platform: "node",
  target: "node20",
  // What is imported lazily becomes a `require` that runs when it is first needed.
  supported: { "dynamic-import": false },
  define: { "import.meta.url": "importMetaUrl" },
  banner: { js: '"use strict"; const importMetaUrl = require("node:url").pathToFileURL(__filename).href;' },
});
replaceFile(packageFile("dist/package.json"), '{ "type": "commonjs" }\n');
replaceFile(
  packageFile("dist/BUNDLED-LICENSES"),
  BUNDLED_PACKAGES.map((name) => `${name}\n\n${readFileSync(packageFile(`node_modules/${name}/LICENSE`))}`).join("\n"),
);
saveBytecode();

await bundle({
  absWorkingDir: packageFile("lib/review/page"),
  entryPoints: { index: "index.html", icon: "icon.svg", script: "main.ts", styles: "page.css" },
  loader: { ".html": "copy", ".svg": "copy" },
  outdir: packageFile("dist/page"),
  format: "esm",
  target: "es2023",
});

const tsc = packageFile("node_modules/typescript/bin/tsc");
execFileSync(process.execPath, [tsc, "-p", packageFile("tsconfig.types.json")], { stdio: "inherit" });
