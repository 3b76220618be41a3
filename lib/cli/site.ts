// Where `backfill`, `doctor` and `strip` do their work: in a deployed stack, or on this machine.
import { type Command, Option } from "commander";
import { InputError } from "../io/input-error.ts";
import type { Services } from "../service/stack/services.ts";
import type { AnnotatorFlags } from "./options.ts";
import { reportToTerminal } from "./stack-options.ts";

export interface SiteFlags extends AnnotatorFlags {
  stack?: string;
  fhirServer?: string;
  writeBack?: true;
  companion?: true;
  out?: string;
}

/** The backfill function's own time-out. Counting the parts of a very large run takes a while. */
const ANSWER_MS = 900_000;

export function withStackOption(command: Command): Command {
  const local = ["fhirServer", "writeBack", "companion", "out", "model", "locale", "threshold", "rules"];
  const description = "run in this deployed stack, such as longhand-prod, with its settings";
  return command.addOption(new Option("--stack <name>", description).conflicts(local));
}

export async function localServices(flags: SiteFlags): Promise<Services> {
  const [{ localConfig }, { createServices }] = await Promise.all([
    import("./local-stack/local-config.ts"),
    import("../service/stack/services.ts"),
  ]);
  const config = await localConfig(flags, {
    ...process.env,
    ...(flags.out && { LONGHAND_NOTES: flags.out }),
    ...(flags.model && { LONGHAND_MODELS: undefined }),
  });
  return createServices(process.env, {
    config,
    // The command's own summary says what these count.
    report: (metric, fields) => (/^(Files|Backfills)/.test(metric) ? undefined : reportToTerminal(metric, fields)),
  });
}

/** Calls one of a stack's functions, which has the stack's role, secrets and network. */
export async function invokeInStack<Result>(stack: string, name: string, event: object): Promise<Result> {
  const { InvokeCommand, LambdaClient, ResourceNotFoundException } = await import("@aws-sdk/client-lambda");
  const FunctionName = `${stack}-${name}`;
  const client = new LambdaClient({ requestHandler: { connectionTimeout: 5_000, socketTimeout: ANSWER_MS } });
  const reply = await client
    .send(new InvokeCommand({ FunctionName, Payload: JSON.stringify(event) }))
    .catch((error) => {
      if (!(error instanceof ResourceNotFoundException)) throw error;
      throw new InputError(
        `There is no function ${FunctionName}. Check the stack's name, the AWS profile and the region`,
      );
    });
  const result = JSON.parse(reply.Payload?.transformToString() ?? "null");
  if (!reply.FunctionError) return result;
  throw result.errorType === "InputError" ? new InputError(result.errorMessage) : new Error(result.errorMessage);
}
