// AWS's own runtime client runs the zip. The test plays Lambda's side of the runtime API:
// https://docs.aws.amazon.com/lambda/latest/dg/runtimes-api.html
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { expect, inject, onTestFinished, test } from "vitest";
import { readEnrichment } from "../../lib/index.ts";
import { listenOnLoopback } from "../support/fhir-server.ts";

const { aws, functions, taskRoot } = inject("deployment");

/** Starts a function, and gives the first thing that it posts. With no event, that it asks for one is the answer. */
async function underRuntimeClient(name: string, event?: string) {
  const { handler, variables, timeoutSeconds } = functions[name];
  const { promise, resolve, reject } = Promise.withResolvers<{ path: string; body: string }>();
  const events = event ? [event] : [];
  const api = await listenOnLoopback(async (request, response) => {
    if (request.method === "GET" && events.length > 0) {
      response.writeHead(200, {
        "Content-Type": "application/json",
        "Lambda-Runtime-Aws-Request-Id": "1",
        "Lambda-Runtime-Deadline-Ms": Date.now() + 1000 * timeoutSeconds,
        "Lambda-Runtime-Invoked-Function-Arn": `arn:aws:lambda:us-east-1:123456789012:function:${name}`,
      });
      response.end(events.pop());
    } else resolve({ path: request.url.replace("/2018-06-01/runtime/", ""), body: await text(request) });
  });
  const lambda = {
    AWS_LAMBDA_RUNTIME_API: new URL(api.origin).host,
    AWS_LAMBDA_FUNCTION_NAME: name,
    AWS_LAMBDA_FUNCTION_VERSION: "$LATEST",
    AWS_LAMBDA_FUNCTION_MEMORY_SIZE: "1769",
    AWS_LAMBDA_LOG_GROUP_NAME: `/aws/lambda/${name}`,
    AWS_LAMBDA_LOG_STREAM_NAME: "test",
    LAMBDA_TASK_ROOT: taskRoot,
    _HANDLER: handler,
  };
  const env = { PATH: process.env.PATH, ...variables, ...aws, ...lambda };
  const client = spawn("aws-lambda-ric", { cwd: taskRoot, env, stdio: ["ignore", "ignore", "inherit"] });
  client.on("error", () => reject(new Error("aws-lambda-ric is not on PATH. .ci/run shows how to install it.")));
  client.on("exit", () => reject(new Error("aws-lambda-ric stopped")));
  onTestFinished(() => {
    client.kill("SIGKILL");
    api.close();
  });
  return promise;
}

test.each(Object.keys(functions))("%s starts under aws-lambda-ric", async (name) => {
  expect(await underRuntimeClient(name)).toEqual({ path: "invocation/next", body: "" });
});

test("enrich answers for a sample under aws-lambda-ric", async () => {
  const { path, body } = await underRuntimeClient("enrich", readFileSync("samples/ed-note.json", "utf8"));
  expect(path).toBe("invocation/1/response");
  const mentions = (await readEnrichment(JSON.parse(body))).flatMap(({ abbreviations }) => abbreviations);
  expect(mentions).toContainEqual(expect.objectContaining({ text: "RA", expansion: "room air", status: "resolved" }));
});
