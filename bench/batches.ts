// Large batches through the command: against a command built on the peer, and two threads against one.
import { join } from "node:path";
import { buildSync } from "esbuild";
import { packageFile } from "../lib/io/package-root.ts";
import { type Corpus, MEGABYTE } from "./corpus.ts";
import { asNdjson, asNoteLines } from "./inputs.ts";
import { BIN, CAN_PIN, SCRATCH, scratchFile, type Usage, usagesInTurn } from "./processes.ts";
import { printTable } from "./timing.ts";

const MOST_CORPUS_BYTES = 25 * MEGABYTE;
const OUTPUTS_BYTES = 10 * MEGABYTE;
const THREADED_BYTES = 125 * MEGABYTE;

const seconds = (milliseconds: number): string => `${(milliseconds / 1000).toFixed(2)} s`;
const ratio = (a: number, b: number): string => `${(a / b).toFixed(2)}x`;

/** Whole lines, up to a size. */
function cut(lines: Buffer, bytes: number): Buffer {
  return lines.subarray(0, lines.lastIndexOf("\n", bytes) + 1);
}

/** Bundled, as the command is, so that neither pays for stripping types or finding packages. */
function peerCommand(): string {
  const entryPoints = [packageFile("bench/peer-command.ts")];
  const { outputFiles } = buildSync({ entryPoints, bundle: true, platform: "node", write: false });
  return scratchFile("peer-command.cjs", outputFiles[0].contents);
}

export async function processes(_: Corpus, each: Corpus[]): Promise<void> {
  const peer = peerCommand();
  const rows = [["", "file", "wink-nlp", "annotate --jsonl", "ratio", "ratio of CPU time"]];
  for (const { name, texts } of each) {
    const lines = cut(asNoteLines(texts), MOST_CORPUS_BYTES);
    const path = scratchFile("notes.jsonl", lines);
    const commands = [
      [peer, path],
      [BIN, "annotate", "--jsonl", "--threads", "1", path],
    ];
    const [wink, own] = await usagesInTurn(commands, { milliseconds: 10_000, onOneCore: CAN_PIN });
    const size = `${(lines.length / MEGABYTE).toFixed(1)} MB`;
    rows.push([
      name,
      size,
      seconds(wink.wall),
      seconds(own.wall),
      ratio(wink.wall, own.wall),
      ratio(wink.cpu, own.cpu),
    ]);
  }
  await printTable(`Each corpus, whole process, on one ${CAN_PIN ? "core" : "thread"}`, rows);
}

function filled(corpus: Corpus, write: (texts: string[]) => Buffer, size: number): Buffer {
  const parts: Buffer[] = [];
  for (let bytes = 0; bytes < size; bytes += parts[parts.length - 1].length) {
    parts.push(write(corpus.take(1000)));
  }
  return cut(Buffer.concat(parts), size);
}

export async function threads(corpus: Corpus): Promise<void> {
  const rows = [["", "time", "ratio", "CPU time", "of it on the main thread", "peak memory"]];
  const rowOf = (name: string, { wall, cpu, mainCpu, peak }: Usage, one: Usage): string[] => [
    name,
    seconds(wall),
    ratio(one.wall, wall),
    seconds(cpu),
    seconds(mainCpu),
    `${peak.toFixed(0)} MB`,
  ];
  for (const [command, write] of Object.entries({ "annotate --jsonl": asNoteLines, enrich: asNdjson })) {
    const path = scratchFile("notes.jsonl", filled(corpus, write, THREADED_BYTES));
    const commands = ["1", "2"].map((count) => [BIN, ...command.split(" "), "--threads", count, path]);
    const [one, two] = await usagesInTurn(commands, { milliseconds: 30_000 });
    rows.push(rowOf(`${command}, one thread`, one, one), rowOf(`${command}, two threads`, two, one));
  }
  await printTable(`Two threads against one, on a file of ${THREADED_BYTES / MEGABYTE} MB`, rows);
}

export async function outputs(corpus: Corpus): Promise<void> {
  const path = scratchFile("notes.ndjson", filled(corpus, asNdjson, OUTPUTS_BYTES));
  const groups = {
    annotate: ["--json", "--csv", "--reading-copy=text", "--reading-copy=html"],
    enrich: ["--quiet", "--tags", "--table", `--report=${join(SCRATCH, "report.html")}`],
  };
  const rows = [["", "CPU time", "times the first", "peak memory"]];
  for (const [command, flags] of Object.entries(groups)) {
    const commands = flags.map((flag) => [BIN, command, flag, "--threads", "1", path]);
    const usages = await usagesInTurn(commands, { milliseconds: 10_000 });
    for (const [index, { cpu, peak }] of usages.entries()) {
      const name = `${command} ${flags[index].replace(/=.*report\.html$/, "")}`;
      rows.push([name, seconds(cpu), ratio(cpu, usages[0].cpu), `${peak.toFixed(0)} MB`]);
    }
  }
  await printTable(`Each kind of output, whole process, on ${OUTPUTS_BYTES / MEGABYTE} MB of NDJSON`, rows);
}
