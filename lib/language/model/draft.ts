import { createHash } from "node:crypto";
import { buildFormTrie } from "../lexicon/form-trie.ts";
import {
  type Blend,
  DIMENSIONS,
  type FormRecord,
  type Model,
  readFormRecord,
  type SenseRecord,
  type WordSpace,
} from "./model.ts";
import { type ModelArray, parseModel, writeModelFile } from "./model-file.ts";
import { packWeights, unpackWeights } from "./sparse-weights.ts";
import { packStrings } from "./string-table.ts";

/** A linear function of a context: what the scorer knows of one sense. */
export interface SenseWeights {
  bias: number;
  weights: Map<number, number>;
  vector: Float32Array;
}

export interface DraftSense extends Omit<SenseRecord, "scale">, SenseWeights {}

export interface DraftForm extends Omit<FormRecord, "senses"> {
  senses: DraftSense[];
}

/** A model in the shape that training changes. */
export interface Draft {
  space: WordSpace;
  blend: Blend;
  forms: DraftForm[];
  longForms: Int32Array;
}

export const noWeights = (): SenseWeights => ({ bias: 0, weights: new Map(), vector: new Float32Array(DIMENSIONS) });

export function addWeights(target: SenseWeights, source: SenseWeights, factor = 1): void {
  target.bias += factor * source.bias;
  for (const [feature, weight] of source.weights) {
    target.weights.set(feature, (target.weights.get(feature) ?? 0) + factor * weight);
  }
  for (let d = 0; d < DIMENSIONS; d++) target.vector[d] += factor * source.vector[d];
}

export function readDraft(model: Model): Draft {
  const { version, blend, forms, longForms, firstSense, firstWeight, senseVectors, weightKeys, weights, ...rest } =
    model;
  const { trieEdges, trieForms, ...space } = rest;
  const drafts = Array.from({ length: firstSense.length - 1 }, (_, form): DraftForm => {
    const record = readFormRecord(model, form);
    const sparse = unpackWeights(model, form, record.senses.length);
    const senses = record.senses.map(({ scale, ...sense }, n): DraftSense => {
      const at = (firstSense[form] + n) * DIMENSIONS;
      const vector = Float32Array.from(senseVectors.subarray(at, at + DIMENSIONS), (value) => value * scale);
      return { ...sense, weights: sparse[n], vector };
    });
    return { ...record, senses };
  });
  return { space, blend, forms: drafts, longForms };
}

const rounded = (value: number): number => Number(value.toPrecision(4));

/** Returns the bytes of the model file. */
export function compileModel({ space, blend, forms, longForms }: Draft): Buffer {
  const firstSense = new Uint32Array(forms.length + 1);
  const senseVectors = new Int8Array(forms.reduce((sum, form) => sum + form.senses.length, 0) * DIMENSIONS);
  const records = forms.map((form, index) => {
    const senses = form.senses.map(({ weights: _, vector, ...sense }, n): SenseRecord => {
      const scale = rounded(Math.max(...vector.map(Math.abs)) / 127);
      const quantised = vector.map((value) => Math.round(value / (scale || 1)));
      senseVectors.set(quantised, (firstSense[index] + n) * DIMENSIONS);
      return { ...sense, bias: rounded(sense.bias), samples: rounded(sense.samples), scale };
    });
    firstSense[index + 1] = firstSense[index] + senses.length;
    const variants = form.variants.map((variant) => ({
      ...variant,
      share: rounded(variant.share),
      priors: variant.priors.map(rounded),
    }));
    return JSON.stringify({ ...form, variants, senses });
  });
  const members: Omit<Model, "version" | "blend"> = {
    ...space,
    ...buildFormTrie(forms.map(({ key }) => key)),
    forms: packStrings(records),
    longForms,
    firstSense,
    senseVectors,
    ...packWeights(forms.map(({ senses }) => senses.map(({ weights }) => weights))),
  };
  const arrays = new Map<string, ModelArray>();
  for (const [name, member] of Object.entries(members).sort(([a], [b]) => (a < b ? -1 : 1))) {
    if (ArrayBuffer.isView(member)) arrays.set(name, member as ModelArray);
    else for (const [part, array] of Object.entries(member)) arrays.set(`${name}.${part}`, array as ModelArray);
  }
  const digest = createHash("sha256").update(JSON.stringify(blend));
  for (const array of arrays.values()) digest.update(array);
  return writeModelFile(digest.digest("hex").slice(0, 16), blend, arrays);
}

export const openDraft = (draft: Draft): Model => parseModel(compileModel(draft), "the model in training");
