import { readFileSync } from "node:fs";
import { InputError } from "../../io/input-error.ts";
import { packageFile } from "../../io/package-root.ts";
import type { DecisionWeights, Model } from "./model.ts";
import { parseModel, readModelHeader } from "./model-file.ts";

export const STARTER_MODEL_PATH: string = packageFile("models/starter.lhm");

function readModelFile(path: string): Uint8Array {
  try {
    return readFileSync(path);
  } catch (error) {
    throw new InputError(`${path}: the model cannot be read: ${(error as Error).message}`);
  }
}

export const loadStarterModel = (): Model => parseModel(readModelFile(STARTER_MODEL_PATH), STARTER_MODEL_PATH);

/** The bytes of a model in a file or at an `s3://bucket/key` address. */
export async function readModelBytes(location: string): Promise<Uint8Array> {
  if (!location.startsWith("s3://")) return readModelFile(location);
  return (await import("../../io/stores/open-store.ts")).readObject(location);
}

/** The default is the starter model. */
export async function loadModel(location: string = STARTER_MODEL_PATH): Promise<Model> {
  return parseModel(await readModelBytes(location), location);
}

/** What a model of format 1, which has no decision of its own, is read with. */
export const starterDecision = (): DecisionWeights =>
  readModelHeader(STARTER_MODEL_PATH).blend.decision ?? { inputs: {}, outputs: [] };
