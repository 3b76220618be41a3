import { basename } from "node:path";
import { build, type OutputFile } from "esbuild";
import { packageFile } from "../lib/io/package-root.ts";

const PDF_THREAD = packageFile("lib/documents/narrative/pdf/pdf-thread.ts");

async function bundle(handler: string): Promise<OutputFile[]> {
  const { outputFiles } = await build({
    entryPoints: [handler],
    outdir: "functions",
    outExtension: { ".js": ".mjs" },
    write: false,
    bundle: true,
    // What is imported lazily stays in its own chunk, which a cold start does not parse.
    splitting: true,
    minify: true,
    format: "esm",
    platform: "node",
    target: "node26",
    // The AWS SDK's ES modules can be tree-shaken; its CommonJS cannot.
    mainFields: ["module", "main"],
    banner: { js: 'import{createRequire as $require}from"node:module";const require=$require(import.meta.url);' },
  });
  return outputFiles;
}

/** Bundles each handler by itself, which gives it the fewest files to load. Returns the files by their path in the zip. */
export async function bundleFunctions(handlers: string[]): Promise<Map<string, Buffer>> {
  const files = (await Promise.all([...handlers, PDF_THREAD].map(bundle))).flat();
  return new Map(files.map(({ path, contents }) => [`functions/${basename(path)}`, Buffer.from(contents)]));
}
