// The three forms of labelled data: JSON Lines of samples, JSON Lines of whole documents, and CASI's rows.
import * as v from "valibot";
import { type ByteSource, openBytes } from "../../io/bytes.ts";
import { nameOf } from "../../io/files.ts";
import { InputError } from "../../io/input-error.ts";
import { parseJson } from "../../io/json.ts";
import { linesOf } from "../../io/lines.ts";
import { interpretSense } from "./sense-labels.ts";

export { interpretSense } from "./sense-labels.ts";

interface Setting {
  section?: string;
  documentType?: string;
  patient?: string;
  /** Labelled to measure accuracy, so never trained on. */
  audit?: boolean;
}

/** One mention with its sense. Offsets are UTF-16 units, end exclusive. */
export interface LabelledSample extends Setting {
  shortForm: string;
  /** As the labeller wrote it: see `interpretSense`. */
  sense: string;
  /** The sense is a wording as it stands, such as `waist:hip`. */
  verbatim?: boolean;
  text: string;
  start: number;
  end: number;
  /** Best first. An empty list says that the sense is CUI-less; no list says nothing. */
  cuis?: string[];
  /** Every accepted wording of the sense, where a document gave several. */
  wordings?: string[];
  /** Where the mention stands in its narrative. Only the review page writes it. */
  place?: { start: number; end: number };
  /** Its wording holds for its own note, and enters a model only if others share it. */
  isCorrection?: boolean;
}

export interface LabelledSpan {
  start: number;
  end: number;
  /** The accepted wordings. */
  expansions: string[];
  cuis?: string[];
  /** Neither required nor penalised. */
  optional?: boolean;
}

/** A text with all its abbreviations marked, or only some when it is `partial`. */
export interface LabelledDocument extends Setting {
  text: string;
  abbreviations: LabelledSpan[];
  partial?: boolean;
}

export type Labelled = LabelledSample | LabelledDocument;
export type LabelledSource = string | ByteSource;

const Wording = v.pipe(v.string(), v.trim(), v.nonEmpty());
const Offset = v.pipe(v.number(), v.integer(), v.minValue(0));
const Cuis = v.pipe(
  v.array(v.pipe(v.string(), v.toUpperCase(), v.regex(/^(?:C\d{7}|CUI-LESS)$/))),
  v.transform((cuis) => (cuis[0] === "CUI-LESS" ? [] : cuis.filter((cui) => cui !== "CUI-LESS"))),
);
/** Data frames write null for a field that is absent. */
const Absent = v.pipe(
  v.null(),
  v.transform(() => undefined),
);
const Name = v.optional(v.union([Absent, v.pipe(v.union([v.string(), v.number()]), v.transform(String))]));
const Flag = v.optional(v.union([Absent, v.boolean()]));
const SETTING = { text: v.string(), section: Name, documentType: Name, patient: Name, audit: Flag };
const PLACE = { start: Offset, end: Offset, cuis: v.optional(v.union([Absent, Cuis])) };
const PagePlace = v.fallback(v.optional(v.object({ start: Offset, end: Offset })), undefined);
const Sample = v.object({ shortForm: Wording, sense: Wording, verbatim: Flag, ...SETTING, ...PLACE, place: PagePlace });
const Span = v.object({
  ...PLACE,
  text: v.optional(v.string()),
  expansions: v.array(Wording),
  optional: Flag,
});
const Document = v.object({ ...SETTING, abbreviations: v.array(Span), partial: Flag });

/** What is taken from a folder. */
export const LABELLED_EXTENSIONS: readonly string[] = [".jsonl", ".ndjson", ".json", ".txt"];
const CASI_COLUMNS = 7;

export const isDocument = (item: Labelled): item is LabelledDocument => "abbreviations" in item;

/** Streams a file's samples and documents as they stand. `name` is what messages call a stream. */
export async function* readLabelled(source: LabelledSource, name = "labelled data"): AsyncGenerator<Labelled> {
  const lines = typeof source === "string" ? linesOf(openBytes(source), nameOf(source)) : linesOf(source, name);
  for await (const { text, place } of lines) {
    const item = /^\s*[{[]/.test(text) ? parseJsonLine(text, place) : parseCasiRow(text, place);
    if (item) yield item;
  }
}

/** Streams a file as samples: a document gives one for each required span. */
export async function* readLabelledSamples(source: LabelledSource, name?: string): AsyncGenerator<LabelledSample> {
  for await (const item of readLabelled(source, name)) yield* samplesOf(item);
}

export function samplesOf(item: Labelled): LabelledSample[] {
  if (!isDocument(item)) return [item];
  const { abbreviations, partial: _, ...setting } = item;
  return abbreviations
    .filter(({ optional, expansions }) => !optional && expansions.length > 0)
    .map(({ start, end, expansions, cuis }) => {
      const shortForm = item.text.slice(start, end);
      return { ...setting, shortForm, sense: expansions[0], wordings: expansions, start, end, ...(cuis && { cuis }) };
    });
}

function parseJsonLine(line: string, place: string): Labelled {
  const value = parseJson(line, place);
  if (Array.isArray(value)) throw new InputError(`${place}: a JSON array. Write one JSON object on each line.`);
  const result = "abbreviations" in Object(value) ? v.safeParse(Document, value) : v.safeParse(Sample, value);
  if (!result.success) {
    // The issue's own message quotes the value, which may be note text.
    throw new InputError(
      `${place}: "${v.getDotPath(result.issues[0])}" is missing or invalid. A sample has shortForm, sense, text, start and end; a document has text and abbreviations, each with start, end and expansions.`,
    );
  }
  const item = result.output;
  if ("abbreviations" in item) for (const span of item.abbreviations) checkOffsets(item.text, span, span.text, place);
  else checkOffsets(item.text, item, item.shortForm, place);
  return item;
}

/** Offsets counted in bytes or code points, or before line endings changed, would silently label another word. */
function checkOffsets(
  text: string,
  span: { start: number; end: number },
  form: string | undefined,
  place: string,
): void {
  const letters = (written: string): string => written.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const { start, end } = span;
  const selected = text.slice(start, end);
  const isSound = start < end && end <= text.length && selected === selected.trim();
  // A name that was labelled may since have become a de-identification mark.
  if (isSound && (form === undefined || selected.includes("_%#") || letters(selected).includes(letters(form)))) return;
  throw new InputError(
    `${place}: offsets ${start} to ${end} do not select the short form. They count UTF-16 units from 0, end exclusive.`,
  );
}

/** Short form | sense | the form as written | start | end | section | text. The text may hold further bars. */
function parseCasiRow(line: string, place: string): LabelledSample | undefined {
  const cells = line.split("|");
  const [shortForm, sense, written, near, , section] = cells.map((cell) => cell.trim());
  if (cells.length < CASI_COLUMNS || !shortForm || !sense || !/^\d+$/.test(near)) {
    throw new InputError(`${place}: neither a JSON object nor a CASI row of ${CASI_COLUMNS} columns separated by "|".`);
  }
  if (/\r(?:[^|]*\|){3}\d+\|/.test(line))
    throw new InputError(`${place}: lines end in CR alone. Save it with LF or CRLF.`);
  const text = cells.slice(CASI_COLUMNS - 1).join("|");
  // The written form carries the punctuation around it, and the stated end is not always exclusive, so the form is searched for.
  const core = written.replace(/^[^\p{L}\p{N}]+|[^\p{L}\p{N}]+$/gu, "");
  for (const form of [shortForm, core]) {
    const start = nearestOccurrence(text, form, Number(near));
    if (start >= 0 && (form === core || core.includes(form))) {
      return { shortForm, sense, text, start, end: start + form.length, ...(section && { section }) };
    }
  }
  if (interpretSense(sense).kind !== "wording") return undefined;
  throw new InputError(`${place}: the text does not hold the short form.`);
}

function nearestOccurrence(text: string, form: string, near: number): number {
  if (form === "") return -1;
  const [before, after] = [text.lastIndexOf(form, near), text.indexOf(form, near)];
  return before < 0 || (after >= 0 && after - near <= near - before) ? after : before;
}
