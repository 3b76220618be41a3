import { expect, test, vi } from "vitest";
import { control } from "../../../lib/service/backfill/control.ts";
import { createRun } from "../../support/backfill.ts";
import { localStack } from "../../support/local-stack.ts";

vi.mock("../../../lib/service/stack/step-functions.ts", () => ({
  executionState: async () => ({ isRunning: false }),
  stopExecution: async () => {},
}));

test("a run that was just started counts as running, although Step Functions does not show it yet", async () => {
  const { services } = await localStack({ BATCH_MACHINE: "machine" }, { startExecution: async () => {} });
  const run = await createRun(services);
  expect((await control({ command: "status", run }, services)).isRunning).toBe(false);
  expect((await control({ command: "start", run, approve: false, speed: {} }, services)).isRunning).toBe(true);
});
