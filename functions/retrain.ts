import { harvestPlanned } from "../lib/service/retrain/distribute.ts";
import { type RunResult, retrain } from "../lib/service/retrain/run.ts";
import { type Handler, lambdaHandler } from "../lib/service/stack/lambda.ts";
import { createServices, type Services } from "../lib/service/stack/services.ts";

/** The state machine's steps. Any other event, such as the schedule's, starts a run. */
type RetrainEvent = { step: "harvest"; shard: string } | { step: "merge"; round: number } | { step?: undefined } | null;

type Retrain = Handler<RetrainEvent, RunResult | Pick<RunResult, "verdict"> | undefined>;

/** Learns from what is under the training prefix, and promotes the result if the gate passes it. */
export function createHandler(services: Services): Retrain {
  return lambdaHandler(services, async (event) => {
    if (event?.step === "harvest") return void (await harvestPlanned(services, event.shard));
    if (event?.step !== "merge") return retrain(services);
    // An execution's history keeps what a step returns.
    return { verdict: (await retrain(services, { round: event.round })).verdict };
  });
}

export const handler: Retrain = createHandler(createServices(process.env));
