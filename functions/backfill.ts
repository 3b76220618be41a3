import { adoptFile, type Command, control } from "../lib/service/backfill/control.ts";
import { type Attempt, advance, type OpenStage, takeTurn } from "../lib/service/backfill/steps.ts";
import type { BatchFileInput } from "../lib/service/ingest/file-job.ts";
import { type Handler, lambdaHandler } from "../lib/service/stack/lambda.ts";
import { createServices, type Services } from "../lib/service/stack/services.ts";

/** A command from `longhand backfill`, or one of the two steps of the state machine in infra/backfill.yml. */
export type BackfillEvent =
  Command | { execution: string; after: BatchFileInput | Attempt | OpenStage } | { stage: OpenStage; key: string };

export function createHandler(services: Services): Handler<BackfillEvent, object> {
  return lambdaHandler(services, async (event) => {
    if ("command" in event) return control(event, services);
    if ("key" in event) return takeTurn(event.stage, event.key, services);
    const { execution, after } = event;
    return advance("file" in after ? await adoptFile(execution, after, services) : after, services);
  });
}

export const handler: Handler<BackfillEvent, object> = createHandler(createServices(process.env));
