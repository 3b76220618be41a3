import { defineConfig } from "vitest/config";
import unit from "../../vitest.config.ts";

export default defineConfig({
  test: {
    include: ["test/installed/**/*.test.ts"],
    env: unit.test?.env,
    testTimeout: 120_000,
    hookTimeout: 600_000,
  },
});
