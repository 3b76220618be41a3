import { readdirSync, readFileSync } from "node:fs";
import { expect, inject, test } from "vitest";

const { template, functions } = inject("deployment");
const resourcesOf = (type: string) =>
  Object.entries(template.Resources).filter(([, { Type }]) => Type === `AWS::${type}`);
const textOf = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => readFileSync(`${parentPath}/${name}`, "utf8"))
    .join("");

function* objectsIn(value: unknown) {
  if (typeof value !== "object" || value === null) return;
  yield value;
  for (const inner of Object.values(value)) yield* objectsIn(inner);
}

test("the stage's parameters file reaches the functions, beside the defaults", () => {
  const { LONGHAND_FHIR_TIMEOUT_SECONDS, LONGHAND_WRITE_BACK } = functions.worker.variables;
  expect([Number(LONGHAND_FHIR_TIMEOUT_SECONDS), LONGHAND_WRITE_BACK]).toEqual([30, "off"]);
});

test("the buckets of notes and models are private, encrypted and retained", () => {
  for (const name of ["NotesBucket", "ModelsBucket"]) {
    const { DeletionPolicy, Properties } = template.Resources[name];
    expect(DeletionPolicy).toBe("Retain");
    expect(Properties.BucketEncryption).toBeDefined();
    expect(Object.values(Properties.PublicAccessBlockConfiguration)).toEqual([true, true, true, true]);
  }
});

test("every bucket and queue refuses plain HTTP", () => {
  const policies = [...resourcesOf("S3::BucketPolicy"), ...resourcesOf("SQS::QueuePolicy")];
  expect(policies).toHaveLength(resourcesOf("S3::Bucket").length + resourcesOf("SQS::Queue").length);
  for (const [name, policy] of policies) expect(JSON.stringify(policy), name).toMatch(/"Deny".*aws:SecureTransport/);
});

test("each function has its own role, a log that expires, and the VPC when there is one", () => {
  const functions = resourcesOf("Lambda::Function");
  expect(new Set(functions.map(([, { Properties }]) => JSON.stringify(Properties.Role))).size).toBe(functions.length);
  for (const [name, { Properties }] of functions) expect(Properties.VpcConfig, name).toBeDefined();
  for (const [name, { Properties }] of resourcesOf("Logs::LogGroup"))
    expect(Properties.RetentionInDays, name).toBeDefined();
});

test("no grant names every action of a service, or every resource, but that which Lambda needs in a VPC", () => {
  const { NetworkPolicy, ...others } = template.Resources;
  expect(NetworkPolicy.Properties.PolicyDocument.Statement[0].Action).toContain("ec2:DescribeSubnets");
  for (const { Effect, Action, Resource } of objectsIn(others)) {
    if (Effect === "Allow") expect(JSON.stringify([Action, Resource])).not.toMatch(/"(\w+:)?\*"/);
  }
});

test("the worker may delete wherever a removed note can be", () => {
  const { Statement } = template.Resources.FhirAccessPolicy.Properties.PolicyDocument;
  const deletes = JSON.stringify(Statement.filter(({ Action }) => [Action].flat().includes("s3:DeleteObject")));
  for (const prefix of ["outbox/", "removals/", "server/", "training/corrections/"])
    expect(deletes).toContain(`/${prefix}*`);
});

test("HealthLake's events are admitted by the data store, whatever host the server is reached at", () => {
  const { subscriptionUrl } = template.Resources.HealthLakeRule.Properties.EventPattern.detail;
  expect(subscriptionUrl).toContainEqual({ exists: false });
  expect(JSON.stringify(subscriptionUrl)).toContain("HealthLakeDatastoreArn");
  expect(JSON.stringify(subscriptionUrl)).not.toContain("FhirBaseUrl");
});

test("HealthLake's readers may read a version of a Binary, and use the data store's key", () => {
  const { FhirAccessPolicy, FhirSearchPolicy } = template.Resources;
  expect(JSON.stringify(FhirAccessPolicy)).toMatch(/healthlake:VersionReadResource.*kms:GenerateDataKey/);
  for (const policy of [FhirAccessPolicy, FhirSearchPolicy]) {
    expect(JSON.stringify(policy)).toMatch(/"kms:DescribeKey","kms:Decrypt".*HealthLakeKeyArn/);
  }
});

test("only the hook's routes are open", () => {
  const open = resourcesOf("ApiGatewayV2::Route").filter(([, { Properties }]) => !Properties.AuthorizationType);
  expect(open.map(([, { Properties }]) => Properties.RouteKey)).toEqual(["POST /hook", "ANY /hook/{proxy+}"]);
});

test("the code reads every variable that the stack sets, and emits every metric that it watches", () => {
  const code = textOf("lib") + textOf("functions");
  const variables = [...JSON.stringify(template).matchAll(/"LONGHAND_(\w+)"/g)].map(([, name]) => name);
  const metrics = [...objectsIn(template)]
    .filter(({ Namespace }) => Namespace === "Longhand")
    .map(({ MetricName }) => MetricName);
  expect([...variables, ...metrics].filter((name) => !code.includes(`"${name}"`))).toEqual([]);
});

test("the manual names every parameter and every alarm", () => {
  const manual = textOf("docs");
  const alarms = resourcesOf("CloudWatch::Alarm").map(([name]) => name.replace(/Alarm$/, ""));
  expect([...Object.keys(template.Parameters), ...alarms].filter((name) => !manual.includes(`\`${name}\``))).toEqual(
    [],
  );
});
