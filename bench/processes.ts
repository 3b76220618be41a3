import { spawn } from "node:child_process";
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

export async function peakMegabytes(args: string[], variables: object = {}): Promise<number> {
  const reporter = scratchFile(
    "peak.cjs",
    `process.on("exit", () => require("node:fs").writeFileSync(__dirname + "/peak", "" + process.resourceUsage().maxRSS));`,
  );
  // Through a shell, because a child's peak memory starts at its parent's.
  await run("/bin/sh", ["-c", '"$@"; exit', "sh", process.execPath, "-r", reporter, ...args], variables);
  return Math.round(Number(readFileSync(join(SCRATCH, "peak"))) / 1024);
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
