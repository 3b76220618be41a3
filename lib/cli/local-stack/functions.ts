import type { Handler } from "../../service/stack/lambda.ts";
import type { Services } from "../../service/stack/services.ts";

/** The deployed functions, by their names in serverless.yml. Each is loaded when it is first called. */
export const FUNCTIONS = {
  backfill: () => import("../../../functions/backfill.ts"),
  doctor: () => import("../../../functions/doctor.ts"),
  enrich: () => import("../../../functions/enrich.ts"),
  notify: () => import("../../../functions/notify.ts"),
  retrain: () => import("../../../functions/retrain.ts"),
  sweep: () => import("../../../functions/sweep.ts"),
  worker: () => import("../../../functions/worker.ts"),
} as const;

export type FunctionName = keyof typeof FUNCTIONS;

/** As Lambda does, it hands over the event unchecked. */
export async function invokeFunction(name: FunctionName, event: unknown, services: Services): Promise<unknown> {
  const { createHandler } = await FUNCTIONS[name]();
  return (createHandler(services) as Handler<unknown, unknown>)(event);
}
