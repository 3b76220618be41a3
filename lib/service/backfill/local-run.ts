import pLimit from "p-limit";
import type { Services } from "../stack/services.ts";
import { type Attempt, advance, type OpenStage, takeTurn } from "./steps.ts";

async function finishTask(stage: OpenStage, key: string, services: Services): Promise<void> {
  for (;;) {
    const { waitSeconds } = await takeTurn(stage, key, services);
    if (waitSeconds === undefined) return;
    await services.clock.sleep(1000 * waitSeconds);
  }
}

/** Does in this process what the state machine does in a stack. `onPart` is told of each part that is finished. */
export async function runLocally(attempt: Attempt, services: Services, onPart: () => void = () => {}): Promise<void> {
  for (let next = await advance(attempt, services); "stage" in next; next = await advance(next, services)) {
    const stage = next;
    const tasks = await Array.fromAsync((await services.notes()).list(stage.prefix));
    const faults: unknown[] = [];
    // After a fault no task is begun, and those under way go on to their end.
    await pLimit(stage.lanes).map(tasks, async ({ key }) => {
      if (faults.length > 0) return;
      await finishTask(stage, key, services).catch((error: unknown) => faults.push(error));
      if (stage.stage === "work") onPart();
    });
    if (faults.length > 0) throw faults[0];
  }
}
