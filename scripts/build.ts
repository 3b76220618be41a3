// Bundles the command, its worker threads, the review page and the library into dist/, with the library's types.
// Each file is replaced in one step, so a command may run meanwhile.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { type BuildOptions, build, type Plugin } from "esbuild";
import { packageFile } from "../lib/io/package-root.ts";
import manifest from "../package.json" with { type: "json" };

/** dist/NAME.js, from its source. They are CommonJS, which starts faster than ES modules: no top-level await. */
const ENTRY_POINTS: Record<string, string> = {
  longhand: "lib/cli/launcher.ts",
  command: "lib/cli/main.ts",
  index: "lib/index.ts",
  "batch-worker": "lib/cli/batch/worker.ts",
  "retrain-thread": "lib/cli/local-stack/retrain-thread.ts",
  "pdf-thread": "lib/documents/narrative/pdf/pdf-thread.ts",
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

/** Returns the packages that went into the bundles. */
async function bundle(options: BuildOptions): Promise<Set<string>> {
  const { outputFiles, metafile } = await build({ ...options, bundle: true, write: false, metafile: true });
  for (const { path, text } of outputFiles) replaceFile(path, path.endsWith(".js") ? inAscii(text) : text);
  return new Set(
    Object.keys(metafile.inputs).flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []),
  );
}

/** Middy has its notice in its README, and no file of the licence. */
function licenceOf(folder: string): string {
  const file = ["LICENSE", "license"].map((name) => packageFile(`${folder}/${name}`)).find(existsSync);
  const text = readFileSync(file ?? packageFile(`${folder}/README.md`), "utf8");
  const notice = file ? text : /^## License\s+(.+)/m.exec(text)?.[1];
  if (!notice) throw new Error(`${folder} is bundled, and its licence was not found`);
  return `${folder.split("node_modules/").at(-1)}\n\n${notice.trim()}\n`;
}

const FOR_NODE = { format: "cjs", platform: "node", target: "node26", minifySyntax: true } satisfies BuildOptions;

/**
 * esbuild turns the constants of whatever is imported lazily into variables, which makes the annotator a tenth slower.
 * Bundled first by itself, it keeps them. It shares `io/` with the rest, so that there is one class of each error.
 */
const annotatorApart: Plugin = {
  name: "annotator-apart",
  setup({ onLoad }): void {
    onLoad({ filter: /[/\\]annotate[/\\]annotator\.ts$/ }, async ({ path }) => {
      const { outputFiles } = await build({
        ...FOR_NODE,
        entryPoints: [path],
        outdir: dirname(path),
        external: [packageFile("lib/io/*")],
        packages: "external",
        bundle: true,
        write: false,
      });
      const exported = `((module) => {${outputFiles[0].text}; return module.exports; })({})`;
      return { contents: `export const { createAnnotator } = ${exported};`, loader: "js" };
    });
  },
};

const bundled = await bundle({
  ...FOR_NODE,
  plugins: [annotatorApart],
  absWorkingDir: packageFile(""),
  entryPoints: ENTRY_POINTS,
  outdir: "dist",
  // An installed package has only its dependencies. The rest is bundled: what every run needs, since finding a package
  // on disk takes longer than running it, and ES modules that CommonJS cannot require or take a default export from.
  external: Object.keys(manifest.dependencies),
  // What is imported lazily becomes a `require` that runs when it is first needed.
  supported: { "dynamic-import": false },
  define: { "import.meta.url": "importMetaUrl" },
  banner: { js: '"use strict"; const importMetaUrl = require("node:url").pathToFileURL(__filename).href;' },
});
replaceFile(packageFile("dist/package.json"), '{ "type": "commonjs" }\n');

const PAGE = "lib/review/page";
const inPage = await bundle({
  absWorkingDir: packageFile(""),
  entryPoints: {
    index: `${PAGE}/index.html`,
    icon: `${PAGE}/icon.svg`,
    script: `${PAGE}/main.tsx`,
    styles: `${PAGE}/styles/page.css`,
  },
  loader: { ".html": "copy", ".svg": "copy" },
  outdir: packageFile("dist/page"),
  format: "esm",
  target: "es2023",
});
replaceFile(packageFile("dist/BUNDLED-LICENSES"), Array.from(bundled.union(inPage), licenceOf).join("\n"));

const tsc = packageFile("node_modules/typescript/bin/tsc");
execFileSync(process.execPath, [tsc, "-p", packageFile("tsconfig.types.json")], { stdio: "inherit" });
