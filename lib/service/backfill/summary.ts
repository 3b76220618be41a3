import { addToTally, type BackfillTask, type RunStore, type Stage, type Summary, type Tallied } from "./run.ts";

const FAILURES_SHOWN = 20;
const READS_AT_ONCE = 50;

/** The finished tasks of a stage, in order. A hundred million notes make 200,000 of them. */
export async function* doneTasks(runs: RunStore, stage: Stage): AsyncGenerator<{ name: string; task: BackfillTask }> {
  const names = await Array.fromAsync(runs.names(stage, "done"));
  for (let start = 0; start < names.length; start += READS_AT_ONCE) {
    const batch = names.slice(start, start + READS_AT_ONCE);
    const tasks = await Promise.all(batch.map((name) => runs.task(stage, "done", name)));
    yield* tasks.flatMap((task, index) => (task ? [{ name: batch[index], task }] : []));
  }
}

/** Adds up the stages' finished tasks, and writes the list of their failures. */
export async function summarise(runs: RunStore, stages: readonly Stage[]): Promise<Summary> {
  const summary: Summary = { counts: {}, parts: 0, failures: 0, firstFailures: [] };
  const lines = async function* (): AsyncGenerator<string> {
    for (const stage of stages) {
      for await (const { task } of doneTasks(runs, stage)) {
        for (const [outcome, count] of Object.entries(task.counts))
          addToTally(summary.counts, outcome as Tallied, count);
        if (task.kind === "search" || task.kind === "split") summary.parts += task.parts;
        if (task.kind === "notes" && task.whyNotKept) summary.whyNotKept ??= task.whyNotKept;
        summary.failures += task.failures.length;
        summary.firstFailures.push(...task.failures.slice(0, FAILURES_SHOWN - summary.firstFailures.length));
        yield task.failures.map((failure) => `${JSON.stringify(failure)}\n`).join("");
      }
    }
  };
  await runs.store.put(runs.failuresKey, lines());
  return summary;
}
