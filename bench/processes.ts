import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { packageFile } from "../lib/io/package-root.ts";
import { median, millisecondsOf, printTable } from "./timing.ts";

export const BIN = packageFile("dist/longhand.js");
export const SCRATCH = mkdtempSync(join(tmpdir(), "longhand-bench-"));
process.on("exit", () => rmSync(SCRATCH, { recursive: true }));

export function scratchFile(name: string, contents: string | Uint8Array): string {
  const path = join(SCRATCH, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, contents);
  return path;
}

async function run(program: string, args: string[], variables: object): Promise<void> {
  const child = spawn(program, args, { env: { ...process.env, ...variables }, stdio: ["ignore", "ignore", "pipe"] });
  const [messages, [status]] = await Promise.all([child.stderr.toArray(), once(child, "exit")]);
  if (status !== 0) throw new Error(`${args.join(" ")} failed: ${messages.join("")}`);
}

/** Runs Node to its end, and discards what it prints. */
export function runNode(args: string[], variables: object = {}): Promise<void> {
  return run(process.execPath, args, variables);
}

/** What a process used. Times are in milliseconds, and `cpu` counts every thread. */
export interface Usage {
  wall: number;
  cpu: number;
  mainCpu: number;
  /** Megabytes of memory. */
  peak: number;
}

const REPORTER = `if (require("node:worker_threads").isMainThread) process.on("exit", () => {
  const [cpu, mainCpu] = [process.cpuUsage(), process.threadCpuUsage()].map(({ user, system }) => (user + system) / 1000);
  const peak = process.resourceUsage().maxRSS / 1024;
  require("node:fs").writeFileSync(__dirname + "/usage.json", JSON.stringify({ cpu, mainCpu, peak }));
});`;

/** Pinning to one core also keeps the engine's compiler and garbage collector from using a second. */
const PINNED = ["taskset", "-c", "0"];
export const CAN_PIN = spawnSync(PINNED[0], [...PINNED.slice(1), "true"]).status === 0;

async function usageOf(args: string[], variables: object, onOneCore = false): Promise<Usage> {
  const node = [...(onOneCore ? PINNED : []), process.execPath, "-r", scratchFile("reporter.cjs", REPORTER)];
  // Through a shell, because a child's peak memory starts at its parent's.
  const wall = await millisecondsOf(() => run("/bin/sh", ["-c", '"$@"; exit', "sh", ...node, ...args], variables));
  return { wall, ...JSON.parse(readFileSync(join(SCRATCH, "usage.json"), "utf8")) };
}

export async function peakMegabytes(args: string[], variables: object = {}): Promise<number> {
  return Math.round((await usageOf(args, variables)).peak);
}

/** Runs Node with each list of arguments in turn, for about so long, and returns the medians of each. */
export async function usagesInTurn(
  commands: string[][],
  { milliseconds, onOneCore }: { milliseconds: number; onOneCore?: boolean },
): Promise<Usage[]> {
  const runs: Usage[][] = commands.map(() => []);
  for (const start = performance.now(); performance.now() - start < milliseconds; ) {
    for (const [index, args] of commands.entries()) runs[index].push(await usageOf(args, {}, onOneCore));
  }
  return runs.map((usages) => {
    const of = (name: keyof Usage): number => median(usages.map((usage) => usage[name]));
    return { wall: of("wall"), cpu: of("cpu"), mainCpu: of("mainCpu"), peak: of("peak") };
  });
}

export type Start = [name: string, args: string[], variables?: object];

/** Times whole processes in turn, and prints each one's ratio to the first. */
export async function compareStarts(title: string, starts: Start[]): Promise<void> {
  const ROUNDS = 15;
  const times: number[][] = starts.map(() => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, [, args, variables]] of starts.entries()) {
      times[index].push(await millisecondsOf(() => runNode(args, variables)));
    }
  }
  const rows = [["", "time", "ratio", "peak memory"]];
  for (const [index, [name, args, variables]] of starts.entries()) {
    const time = median(times[index]);
    const peak = await peakMegabytes(args, variables);
    rows.push([name, `${time.toFixed(0)} ms`, `${(time / median(times[0])).toFixed(2)}x`, `${peak} MB`]);
  }
  await printTable(title, rows);
}
