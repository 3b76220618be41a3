import {
  DescribeExecutionCommand,
  ExecutionAlreadyExists,
  ExecutionDoesNotExist,
  SFNClient,
  StartExecutionCommand,
  StopExecutionCommand,
} from "@aws-sdk/client-sfn";
import { AWS_TIMEOUTS } from "../../io/stores/aws-timeouts.ts";

const client = (): SFNClient => new SFNClient({ requestHandler: AWS_TIMEOUTS });
const arnOf = (machine: string, name: string): string => `${machine.replace(":stateMachine:", ":execution:")}:${name}`;

export async function startExecution(stateMachineArn: string, name: string, input: object): Promise<void> {
  try {
    await client().send(new StartExecutionCommand({ stateMachineArn, name, input: JSON.stringify(input) }));
  } catch (error) {
    if (!(error instanceof ExecutionAlreadyExists)) throw error;
  }
}

/** `fault` is set when the execution ended without succeeding. */
export async function executionState(machine: string, name: string): Promise<{ isRunning: boolean; fault?: string }> {
  try {
    const { status, error } = await client().send(new DescribeExecutionCommand({ executionArn: arnOf(machine, name) }));
    if (status === "RUNNING" || status === "SUCCEEDED") return { isRunning: status === "RUNNING" };
    return { isRunning: false, fault: `the execution ${name} ended as ${status}${error ? ` (${error})` : ""}` };
  } catch (error) {
    if (error instanceof ExecutionDoesNotExist) return { isRunning: false };
    throw error;
  }
}

export async function stopExecution(machine: string, name: string): Promise<void> {
  if (!(await executionState(machine, name)).isRunning) return;
  await client().send(new StopExecutionCommand({ executionArn: arnOf(machine, name) }));
}
