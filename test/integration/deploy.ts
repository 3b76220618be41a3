import { execFile, spawn } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { CloudFormation } from "@aws-sdk/client-cloudformation";
import { Lambda } from "@aws-sdk/client-lambda";
import { S3 } from "@aws-sdk/client-s3";
import type { TestProject } from "vitest/node";

export interface Deployment {
  /** The variables that point an AWS client at moto. */
  aws: Record<string, string>;
  outputs: Record<string, string>;
  /** By the function's name in serverless.yml. */
  functions: Record<string, { handler: string; timeoutSeconds: number; variables: Record<string, string> }>;
  /** The unpacked zip, outside the checkout, where no node_modules can be found. */
  taskRoot: string;
  // biome-ignore lint/suspicious/noExplicitAny: tests reach into any kind of resource
  template: any;
}

declare module "vitest" {
  interface ProvidedContext {
    deployment: Deployment;
  }
}

const STAGE = "integration";
const PARAMETERS_FILE = `parameters.${STAGE}.json`;
const STATE_FILE = ".serverless/serverless-state.json";
const STACK = `longhand-${STAGE}`;

export function startMoto(cwd: string, variables: Record<string, string> = {}) {
  const moto = spawn("moto_server", ["-H", "127.0.0.1", "-p", "0"], {
    cwd,
    stdio: ["ignore", "ignore", "pipe"],
    env: { PATH: process.env.PATH, AWS_EC2_METADATA_DISABLED: "true", ...variables },
  });
  const endpoint = new Promise<string>((resolve, reject) => {
    moto.on("error", () => reject(new Error("moto_server is not on PATH. .ci/run shows how to install it.")));
    moto.on("exit", () => reject(new Error("moto_server stopped")));
    moto.stderr.on("data", (chunk) => {
      const url = /Running on (http:\/\/127\.0\.0\.1:\d+)/.exec(String(chunk))?.[1];
      if (url) resolve(url);
    });
  });
  return { moto, endpoint };
}

async function deploy(endpoint: string, taskRoot: string): Promise<Deployment> {
  const region = "us-east-1";
  const aws = {
    AWS_ACCESS_KEY_ID: "test",
    AWS_SECRET_ACCESS_KEY: "test",
    AWS_REGION: region,
    AWS_ENDPOINT_URL: endpoint,
    AWS_EC2_METADATA_DISABLED: "true",
  };
  const env = { PATH: process.env.PATH, HOME: taskRoot, ...aws };
  const run = (command: string, ...args: string[]) =>
    promisify(execFile)(command, args, { env }).catch((error) => {
      throw new Error(`${error.message}\n${error.stdout}`);
    });
  writeFileSync(PARAMETERS_FILE, JSON.stringify([{ ParameterKey: "FhirTimeoutSeconds", ParameterValue: "30" }]));
  await run(process.execPath, "scripts/package.ts", "--stage", STAGE);
  const template = JSON.parse(readFileSync(".serverless/cloudformation-template-update-stack.json", "utf8"));
  // moto would try to run the worker in Docker for each message. So its trigger gets an idle queue, and tests poll.
  const state = JSON.parse(readFileSync(STATE_FILE, "utf8"));
  const { Resources } = state.service.provider.compiledCloudFormationTemplate;
  Resources.IdleQueue = { Type: "AWS::SQS::Queue", Properties: { VisibilityTimeout: 900 } };
  Resources.WorkerQueueMapping.Properties.EventSourceArn = { "Fn::GetAtt": ["IdleQueue", "Arn"] };
  writeFileSync(STATE_FILE, JSON.stringify(state));
  await run("unzip", "-q", "build/longhand.zip", "-d", taskRoot);
  await run("node_modules/.bin/osls", "deploy", "--stage", STAGE, "--package", ".serverless", "--force");

  const settings = { endpoint, region, credentials: { accessKeyId: "test", secretAccessKey: "test" } };
  const { Stacks } = await new CloudFormation(settings).describeStacks({ StackName: STACK });
  const outputs = Object.fromEntries(Stacks[0].Outputs.map(({ OutputKey, OutputValue }) => [OutputKey, OutputValue]));
  const lambda = new Lambda(settings);
  const functions = Object.fromEntries(
    (await lambda.listFunctions({})).Functions.map(({ FunctionName, Handler, Timeout, Environment }) => [
      FunctionName.replace(`${STACK}-`, ""),
      { handler: Handler, timeoutSeconds: Timeout, variables: Environment.Variables },
    ]),
  );
  // moto passes over a bucket's notifications in a template, so the template's own are set through the API.
  const { QueueConfigurations } = template.Resources.NotesBucket.Properties.NotificationConfiguration;
  await new S3({ ...settings, forcePathStyle: true }).putBucketNotificationConfiguration({
    Bucket: outputs.NotesBucket,
    NotificationConfiguration: {
      QueueConfigurations: QueueConfigurations.map(({ Event, Filter }) => ({
        Events: [Event],
        QueueArn: outputs.WorkQueueArn,
        Filter: { Key: { FilterRules: Filter.S3Key.Rules } },
      })),
    },
  });
  return { aws, outputs, functions, taskRoot, template };
}

/** Starts moto on loopback, then packages and deploys the stack to it with the commands of docs/deploy.md. */
export default async function setup(project: TestProject) {
  const taskRoot = mkdtempSync(join(tmpdir(), "longhand-task-"));
  const { moto, endpoint } = startMoto(taskRoot);
  const stop = () => {
    moto.kill();
    rmSync(PARAMETERS_FILE, { force: true });
    rmSync(taskRoot, { recursive: true, force: true });
  };
  try {
    project.provide("deployment", await deploy(await endpoint, taskRoot));
  } catch (error) {
    stop();
    throw error;
  }
  return stop;
}
