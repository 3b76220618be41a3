import { TRAINING_PROBLEMS } from "../../service/retrain/layout.ts";
import { listReports, readReport } from "../../service/retrain/reports.ts";
import type { FinishedRun } from "../../service/retrain/run.ts";
import { modelsOf } from "../site.ts";
import { type Handlers, Nothing, type ReviewedStack } from "./calls.ts";
import type { RetrainCalls } from "./views.ts";

export function retrainHandlers(stack: ReviewedStack): Handlers<RetrainCalls> {
  let running: Promise<FinishedRun> | undefined;
  async function retrain(): Promise<FinishedRun> {
    try {
      const run = (await stack.invoke("retrain", {})) as FinishedRun;
      if (run.verdict === "promoted") stack.restartFunctions();
      return run;
    } finally {
      running = undefined;
    }
  }
  return {
    // A second tab joins the run that is under way.
    retrain: [Nothing, () => (running ??= retrain())],
    awaitRetraining: [Nothing, async () => (await running) ?? null],
    verdict: [
      Nothing,
      async () => {
        const isRunning = running !== undefined;
        const models = await modelsOf(stack.services);
        const entries = await listReports(models);
        const last = await readReport(models, entries.at(-1));
        const telling = entries.findLast(
          ({ verdict, candidateVersion }) => verdict !== "unchanged" || candidateVersion,
        );
        const earlier = telling !== entries.at(-1) ? await readReport(models, telling) : undefined;
        const stored = await (await stack.services.notes()).get(TRAINING_PROBLEMS);
        const problems = new TextDecoder().decode(stored?.bytes).split("\n").filter(Boolean);
        return { isRunning, last: last && { ...last, problems }, earlier: earlier && { ...earlier, problems: [] } };
      },
    ],
  };
}
