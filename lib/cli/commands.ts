import type { Command } from "commander";

/** Each command's file, in the order of the help. Only the one that is asked for is loaded. */
export const COMMANDS: Record<string, () => Promise<{ define(command: Command): void }>> = {
  enrich: () => import("./enrich.ts"),
  annotate: () => import("./annotate.ts"),
  concepts: () => import("./concepts.ts"),
  strip: () => import("./strip.ts"),
  train: () => import("./train.ts"),
  evaluate: () => import("./evaluate.ts"),
  models: () => import("./models.ts"),
  serve: () => import("./serve.ts"),
  invoke: () => import("./invoke.ts"),
  backfill: () => import("./backfill.ts"),
  doctor: () => import("./doctor.ts"),
};
