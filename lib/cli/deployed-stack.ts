// Reaches a deployed stack's functions, with the AWS credentials of whoever runs the command.
import {
  GetFunctionConfigurationCommand,
  InvokeCommand,
  LambdaClient,
  ResourceNotFoundException,
} from "@aws-sdk/client-lambda";
import { InputError } from "../io/input-error.ts";
import type { Environment } from "../service/stack/config.ts";

/** The longest time-out of a function. Counting the parts of a very large backfill takes a while. */
const ANSWER_MS = 900_000;

async function reach<Reply>(FunctionName: string, ask: (client: LambdaClient) => Promise<Reply>): Promise<Reply> {
  const client = new LambdaClient({ requestHandler: { connectionTimeout: 5_000, socketTimeout: ANSWER_MS } });
  return ask(client).catch((error) => {
    if (!(error instanceof ResourceNotFoundException)) throw error;
    throw new InputError(
      `There is no function ${FunctionName}. Check the stack's name, the AWS profile and the region`,
    );
  });
}

export async function invokeDeployed<Result>(stack: string, name: string, event: object): Promise<Result> {
  const FunctionName = `${stack}-${name}`;
  const command = new InvokeCommand({ FunctionName, Payload: JSON.stringify(event) });
  const reply = await reach(FunctionName, (client) => client.send(command));
  const result = JSON.parse(reply.Payload?.transformToString() ?? "null");
  if (!reply.FunctionError) return result;
  throw result.errorType === "InputError" ? new InputError(result.errorMessage) : new Error(result.errorMessage);
}

/** The settings with which the stack annotates, its buckets among them. */
export async function deployedEnvironment(stack: string): Promise<Environment> {
  const FunctionName = `${stack}-enrich`;
  const command = new GetFunctionConfigurationCommand({ FunctionName });
  const variables = (await reach(FunctionName, (client) => client.send(command))).Environment?.Variables;
  if (variables?.LONGHAND_NOTES && variables.LONGHAND_MODELS) return variables;
  throw new InputError(
    `${FunctionName} shows no buckets. Check that it is Longhand's, and that you may read its variables`,
  );
}
