import { objectOf } from "../documents/fhir/elements.ts";
import { InputError } from "../io/input-error.ts";
import { parseJson } from "../io/json.ts";
import { childSpans, skipSpace } from "../io/json-spans.ts";
import { inFigures, LIMITS } from "../io/limits.ts";
import { decodeUtf8 } from "../io/text.ts";

export interface PlainNote {
  id: string;
  /** The id as JSON. A number keeps its digits, however many. */
  idJson: string;
  text: string;
}

const USE_ENRICH = "a FHIR resource, not a plain note; use longhand enrich --table";

/** Files whose own syntax would be taken for abbreviations. */
const OTHER_FORMATS: [opening: RegExp, cause: string][] = [
  [/^\s*\{.*"resourceType"\s*:|^\s*<.*xmlns="http:\/\/hl7\.org\/fhir"/s, USE_ENRICH],
  [/^\s*\{\s*"/, "JSON, not a plain note; for {id, text} lines add --jsonl"],
  [
    /^\s*(?:%PDF-|\{\\rtf|<\?xml|<!doctype html|<html[\s>]|<ClinicalDocument)/i,
    "PDF, RTF or markup, not a plain note; attach it to a DocumentReference and use longhand enrich",
  ],
];

function withinLimit(text: string, place: string): string {
  if (text.length <= LIMITS.textLength) return text;
  throw new InputError(`${place}: longer than the limit of ${inFigures(LIMITS.textLength)} characters`);
}

export function noteOfFile(bytes: Uint8Array, name: string): PlainNote {
  const head = String.fromCharCode(...bytes.subarray(0, 1024));
  const cause = OTHER_FORMATS.find(([opening]) => opening.test(head))?.[1];
  if (cause) throw new InputError(`${name}: ${cause}`);
  return { id: name, idJson: JSON.stringify(name), text: withinLimit(decodeUtf8(bytes, name), name) };
}

function writtenId(line: string): string {
  const span = childSpans(line, skipSpace(line, 0)).findLast(({ key }) => key === "id");
  return line.slice(span?.valueStart, span?.valueEnd);
}

/** A line of `{id, text}`. One with no id goes by its number. */
export function noteOfLine(bytes: Uint8Array, number: number, place: string): PlainNote {
  const line = decodeUtf8(bytes, place);
  const { id, text, resourceType } = objectOf(parseJson(line, place));
  if (typeof text !== "string") {
    throw new InputError(`${place}: ${resourceType ? USE_ENRICH : 'not an object whose "text" is a string'}`);
  }
  const idJson = typeof id === "string" ? JSON.stringify(id) : id === undefined ? String(number) : writtenId(line);
  return { id: typeof id === "string" ? id : idJson, idJson, text: withinLimit(text, place) };
}
