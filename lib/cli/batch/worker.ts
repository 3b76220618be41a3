import { workerData } from "piscina";
import type { Result } from "./result.ts";
import { openRunner, type Runner } from "./task.ts";

const runner = openRunner(workerData);

export default async function run(task: Parameters<Runner>): Promise<Result> {
  return (await runner)(...task);
}
