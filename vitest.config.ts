import { globSync, readFileSync } from "node:fs";
import { defineConfig } from "vitest/config";

const files = globSync("test/**/*.test.ts", { exclude: ["test/{browser,installed,integration}/**"] });
const { mocking = [], plain = [] } = Object.groupBy(files, (file) =>
  /\bvi\.(?:mock|doMock)\(|\bmockClient\(/.test(readFileSync(file, "utf8")) ? "mocking" : "plain",
);

export default defineConfig({
  test: {
    // Files share a process, which loads the model and FHIR's definitions once, and Node itself loads their
    // code, which runs several times slower in Vitest's loader. A file that replaces a module can have neither.
    projects: [
      {
        extends: true,
        test: {
          name: "shared",
          include: plain,
          isolate: false,
          experimental: { viteModuleRunner: false, nodeLoader: false },
        },
      },
      { extends: true, test: { name: "isolated", include: mocking } },
    ],
    restoreMocks: true,
    unstubEnvs: true,
    unstubGlobals: true,
    testTimeout: 60_000,
    maxWorkers: "100%",
    // No test may reach a real AWS account, whatever the developer's shell holds.
    env: {
      AWS_ACCESS_KEY_ID: "test",
      AWS_SECRET_ACCESS_KEY: "test",
      AWS_REGION: "us-east-1",
      AWS_ENDPOINT_URL: "http://127.0.0.1:9",
      AWS_EC2_METADATA_DISABLED: "true",
    },
  },
});
