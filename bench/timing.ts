import winkModel from "wink-eng-lite-web-model";
import winkNlp from "wink-nlp";
import { formatTable, print } from "../lib/cli/terminal/output.ts";
import { type Corpus, megabytesOf, SHORT, USUAL, USUAL_BATCH, type Workload } from "./corpus.ts";

/** Rounds go on for this long, and there are at least two. */
const MEASURING_MS = 2500;
const WARMING_MS = 1500;

/** Makes its input from the notes, and returns the work, which alone is timed. */
export type Contender = (texts: string[]) => () => unknown;

const nlp = winkNlp(winkModel, []);
const PEER = "wink-nlp, tokenizing only";
const tokenize: Contender = (texts) => () => {
  for (const text of texts) nlp.readDoc(text);
};

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export async function millisecondsOf(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export function printTable(title: string, rows: string[][]): Promise<void> {
  return print(`\n${title}\n${formatTable(rows.map((row) => ["", ...row]))}`);
}

interface Round {
  megabytes: number;
  notes: number;
  /** For each contender: the wall time, and the CPU time of this process. */
  milliseconds: number[];
  cpu: number[];
}

/** All contenders get the same notes in a round, and they take turns to go first. */
async function runRounds(
  contenders: Contender[],
  deal: () => string[],
  duration: number,
  least: number,
): Promise<Round[]> {
  const rounds: Round[] = [];
  for (const start = performance.now(); rounds.length < least || performance.now() - start < duration; ) {
    const texts = deal();
    const milliseconds: number[] = [];
    const cpu: number[] = [];
    for (let turn = 0; turn < contenders.length; turn++) {
      const index = (turn + rounds.length) % contenders.length;
      const work = contenders[index](texts);
      // So that none pays for another's garbage. A full collection is too slow for every round.
      if (texts.length > USUAL_BATCH) globalThis.gc?.();
      else globalThis.gc?.({ type: "minor" });
      const before = process.cpuUsage();
      milliseconds[index] = await millisecondsOf(work);
      const { user, system } = process.cpuUsage(before);
      cpu[index] = (user + system) / 1000;
    }
    rounds.push({ megabytes: megabytesOf(texts), notes: texts.length, milliseconds, cpu });
  }
  return rounds;
}

function cellOf(rounds: Round[], index: number, workload: Workload): string {
  const over = (figure: (milliseconds: number, round: Round) => number): number =>
    median(rounds.map((round) => figure(round.milliseconds[index], round)));
  const speed = over((milliseconds, { megabytes }) => (1000 * megabytes) / milliseconds);
  const ratio = over((milliseconds, round) => round.milliseconds[0] / milliseconds);
  const each = over((milliseconds, { notes }) => (1000 * milliseconds) / notes);
  const cell = `${speed.toFixed(1).padStart(4)} MB/s ${ratio.toFixed(2)}x`;
  return workload === SHORT ? `${cell} ${each.toFixed(0).padStart(4)} µs` : cell;
}

/**
 * Prints each contender's speed on each workload, in megabytes of note text, and its ratio to the peer's. With a `base`,
 * which the later contenders build on, it also prints what each adds to that one's CPU time, in units of the peer's.
 */
export async function compare(
  title: string,
  corpus: Corpus,
  workloads: readonly Workload[],
  contenders: Record<string, Contender>,
  base?: string,
): Promise<void> {
  const all = [tokenize, ...Object.values(contenders)];
  const names = [PEER, ...Object.keys(contenders)];
  const rows = names.map((name) => [name]);
  const baseIndex = base ? names.indexOf(base) : names.length;
  const additions = names.slice(baseIndex + 1).map((name) => [`${name}: added CPU time`]);
  await runRounds(all, () => USUAL.deal(corpus), WARMING_MS, 1);
  for (const workload of workloads) {
    const rounds = await runRounds(all, () => workload.deal(corpus), MEASURING_MS, 2);
    for (const [index, row] of rows.entries()) row.push(cellOf(rounds, index, workload));
    for (const [index, row] of additions.entries()) {
      row.push(median(rounds.map(({ cpu }) => (cpu[baseIndex + 1 + index] - cpu[baseIndex]) / cpu[0])).toFixed(2));
    }
  }
  await printTable(title, [["", ...workloads.map(({ name }) => name)], ...rows, ...additions]);
}
