import type { Resource } from "@medplum/fhirtypes";
import { InputError } from "../../io/input-error.ts";
import { parseJson } from "../../io/json.ts";
import type { Emit } from "../../io/utf8-parts.ts";
import { isObject, stringOf } from "./elements.ts";
import { isEmptyPatch, type Patch } from "./patch.ts";
import { spliceJson } from "./splice-json.ts";

/** A resource with the text that it came from. */
export interface ResourceSource {
  format: "json" | "xml";
  /** It is JSON that is not laid out in lines. */
  isCompact: boolean;
  /** For reading. Printing it would lose a decimal's digits and, for XML, much more: use `print`. */
  resource: Resource;
  /** The source text with a patch applied, and nothing else changed. */
  print(patch: Patch): string;
  /** The same, a stretch at a time. */
  write(patch: Patch, emit: Emit): void;
}

function sourceOf(
  format: ResourceSource["format"],
  resource: Resource,
  write: ResourceSource["write"],
  isCompact = false,
): ResourceSource {
  const print = (patch: Patch): string => {
    let text = "";
    write(patch, (stretch) => {
      text += stretch;
    });
    return text;
  };
  return { format, isCompact, resource, print, write };
}

export function isResource(value: unknown): value is Resource {
  return isObject(value) && stringOf(value.resourceType) !== undefined;
}

export function assertResource(value: unknown, place: string): asserts value is Resource {
  if (isResource(value)) return;
  const cause = Array.isArray(value) ? "it is an array; use a Bundle or NDJSON" : "it has no resourceType";
  throw new InputError(`${place}: not a FHIR resource: ${cause}`);
}

export function parseJsonResource(text: string, place: string): ResourceSource {
  const resource = parseJson(text, place);
  assertResource(resource, place);
  const write: ResourceSource["write"] = (patch, emit) =>
    isEmptyPatch(patch) ? emit(text) : spliceJson(text, patch, emit);
  return sourceOf("json", resource, write, text[1] === '"');
}

/** Parses one resource from FHIR JSON or XML. `place` names it in errors, which never quote it. */
export async function parseResource(text: string, place: string): Promise<ResourceSource> {
  const source = text.replace(/^\ufeff/, "");
  if (!/^\s*</.test(source)) return parseJsonResource(source, place);
  return sourceOf("xml", ...(await import("./splice-xml.ts")).parseXmlResource(source, place));
}
