// Times each interface beside wink-nlp's tokenizer, on the same text in the same run.
import { availableParallelism, cpus } from "node:os";
import { Command, Option } from "commander";
import { reportError } from "../lib/cli/terminal/exit.ts";
import { counted, print } from "../lib/cli/terminal/output.ts";
import { outputs, processes, threads } from "./batches.ts";
import { command, largeFile, serve, start } from "./command.ts";
import { type Corpus, MEGABYTE, megabytesOf, mixCorpora, readCorpus, sampleCorpus } from "./corpus.ts";
import { cold, warm } from "./handler.ts";
import { evaluation, training } from "./learning.ts";
import { corpora, formats, library } from "./library.ts";

type Part = (mixed: Corpus, each: Corpus[]) => Promise<void>;

const USUAL_PARTS = {
  start,
  cold,
  corpora,
  processes,
  threads,
  library,
  formats,
  outputs,
  command,
  warm,
  serve,
  training,
  evaluation,
};
const PARTS: Record<string, Part> = { ...USUAL_PARTS, "2gb": largeFile };

// The caller's settings could name a real bucket, or slow every start and so flatter each ratio.
for (const name of Object.keys(process.env)) if (/^(AWS|LONGHAND|NODE)_/.test(name)) delete process.env[name];
Object.assign(process.env, {
  AWS_ACCESS_KEY_ID: "test",
  AWS_SECRET_ACCESS_KEY: "test",
  AWS_REGION: "us-east-1",
  AWS_ENDPOINT_URL: "http://127.0.0.1:9",
  AWS_EC2_METADATA_DISABLED: "true",
});
// So that the scratch folder is removed.
process.on("SIGINT", () => process.exit(130));

async function run(paths: string[], { only = Object.keys(USUAL_PARTS) }: { only?: string[] }): Promise<void> {
  const each = paths.length > 0 ? await Promise.all(paths.map(readCorpus)) : [await sampleCorpus()];
  await print(`Node ${process.version}, ${counted(availableParallelism(), "core")} of ${cpus()[0].model}\n`);
  for (const { name, texts } of each) {
    const size = Math.round((megabytesOf(texts) * MEGABYTE) / texts.length);
    await print(`${name}: ${counted(texts.length, "note")} of ${counted(size, "byte")} on average\n`);
  }
  await print(
    "Medians of wall time. MB/s counts note text alone. Each round takes the next notes; a small corpus repeats.\n",
  );
  const mixed = mixCorpora(each);
  for (const name of only) await PARTS[name](mixed, each);
}

await new Command("npm run bench --")
  .argument("[corpus...]", "files of {text} lines, also gzipped, which are mixed (default: the samples' notes)")
  .addOption(new Option("--only <part...>", "run these parts; 2gb runs only when named").choices(Object.keys(PARTS)))
  .action(run)
  .parseAsync()
  .catch(reportError);
