import { build, type OutputChunk, type Plugin } from "rolldown";
import { Visitor } from "rolldown/utils";
import { packageFile } from "../lib/io/package-root.ts";

const PDF_THREAD = packageFile("lib/documents/narrative/pdf/pdf-thread.ts");

/** V8 builds the sets of each `\p{…}` in a literal while it reads the file, and again when it makes the pattern. */
const patternsAsStrings: Plugin = {
  name: "patterns-as-strings",
  transform: {
    filter: { code: "\\p{", id: packageFile("lib/**") },
    handler(code: string): string {
      let [written, copied, depth] = ["", 0, 0];
      const [enter, leave] = [(): void => void depth++, (): void => void depth--];
      new Visitor({
        // In a function, a literal is quicker each time that it runs.
        BlockStatement: enter,
        "BlockStatement:exit": leave,
        ArrowFunctionExpression: enter,
        "ArrowFunctionExpression:exit": leave,
        Literal(node): void {
          if (depth > 0 || !("regex" in node && node.regex.pattern.includes("\\p{"))) return;
          const { pattern, flags } = node.regex;
          written += `${code.slice(copied, node.start)}/*@__PURE__*/new RegExp(${JSON.stringify(pattern)},"${flags}")`;
          copied = node.end;
        },
      }).visit(this.parse(code, { lang: "ts" }));
      return written + code.slice(copied);
    },
  },
};

/** Rolldown can keep all that a start needs in the handler's own file, which esbuild would split into twenty. */
async function bundle(handler: string): Promise<OutputChunk[]> {
  const { output } = await build({
    input: handler,
    write: false,
    platform: "node",
    plugins: [patternsAsStrings],
    transform: { target: "node26" },
    // The AWS SDK's ES modules can be tree-shaken; its CommonJS cannot.
    resolve: { mainFields: ["module", "main"] },
    preserveEntrySignatures: "allow-extension",
    experimental: { chunkOptimization: { avoidRedundantChunkLoads: false } },
    checks: { ineffectiveDynamicImport: false },
    output: {
      format: "esm",
      minify: true,
      entryFileNames: "[name].mjs",
      chunkFileNames: "[name]-[hash].mjs",
      // What is imported lazily stays in its own chunk, which a cold start does not parse.
      codeSplitting: { groups: [{ name: "start", tags: ["$initial"] }] },
    },
  });
  return output.filter((file) => file.type === "chunk");
}

/** Bundles each handler by itself, which gives it the fewest files to load. Returns the files by their path in the zip. */
export async function bundleFunctions(handlers: string[]): Promise<Map<string, Buffer>> {
  const files = (await Promise.all([...handlers, PDF_THREAD].map(bundle))).flat();
  return new Map(files.map(({ fileName, code }) => [`functions/${fileName}`, Buffer.from(code)]));
}
