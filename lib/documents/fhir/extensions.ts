import type { Extension } from "@medplum/fhirtypes";
import type { Abbreviation, Reading } from "../../language/annotate/abbreviation.ts";
import type { Code } from "../../language/concepts/term.ts";
import type { Span } from "../../language/text/span.ts";
import { codePointCounter } from "../narrative/offsets.ts";
import type { Cause } from "../narrative/outcome.ts";
import { objectOf } from "./elements.ts";

export const ABBREVIATION_URL = "https://fhir.longhand.dev/StructureDefinition/abbreviation";
export const ENRICHMENT_URL = "https://fhir.longhand.dev/StructureDefinition/enrichment";
export const ENRICHED_TAG = { system: "https://fhir.longhand.dev/tag", code: "enriched" } as const;
export const DOCUMENT_SYSTEM = "https://fhir.longhand.dev/document";
/** Names a document that had no identifier, by `Bundle/id`. */
export const ORIGINAL_SYSTEM = "https://fhir.longhand.dev/original";
const UMLS_SYSTEM = "http://terminology.hl7.org/CodeSystem/umls";

const MOST_CANDIDATES = 4;
const LEAST_CANDIDATE_CONFIDENCE = 0.05;

/** What became of one narrative. */
export interface NarrativeOutcome extends Cause {
  path: string;
  /** SHA-256 of the text, in hex. Present when the text could be read. */
  digest?: string;
}

/** In code points. */
export interface StoredSpan {
  offset: number;
  length: number;
}

/** What the marker says of one narrative. */
export interface MarkerEntry extends NarrativeOutcome {
  /** For text behind a URL, a digest of what the attachment says of it. */
  source?: string;
  /** What a person has said is no abbreviation. */
  plainWords?: StoredSpan[];
}

export function isOwnExtension(extension: unknown): boolean {
  const { url } = objectOf(extension);
  return url === ABBREVIATION_URL || url === ENRICHMENT_URL;
}

const UNWRITABLE = /[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

/** Neither a FHIR string nor XML may hold a control character. U+001E is Word's non-breaking hyphen. */
export function writable(text: string): string {
  return /^[ -\ud7ff]*$/.test(text) ? text : text.replace(UNWRITABLE, (bad) => (bad === "\x1e" ? "-" : " "));
}

export function senseParts({ expansion, cui }: Reading, codes: readonly Code[] = []): Extension[] {
  const parts: Extension[] = [{ url: "expansion", valueString: writable(expansion) }];
  if (cui) parts.push({ url: "concept", valueCoding: { system: UMLS_SYSTEM, code: cui } });
  for (const code of codes) parts.push({ url: "code", valueCoding: { ...code } });
  return parts;
}

const confidencePart = ({ confidence }: Reading): Extension => ({ url: "confidence", valueDecimal: confidence });

export function candidatesOf(mention: Abbreviation & Reading): Reading[] {
  const candidates: Reading[] = [mention];
  for (const reading of mention.alternatives ?? []) {
    if (reading.confidence >= LEAST_CANDIDATE_CONFIDENCE && candidates.push(reading) === MOST_CANDIDATES) break;
  }
  return candidates;
}

export function storedSpan({ start, end }: Span, codePointsBefore: (units: number) => number): StoredSpan {
  const offset = codePointsBefore(start);
  return { offset, length: codePointsBefore(end) - offset };
}

function spanPart(url: string, { offset, length }: StoredSpan): Extension {
  const extension = [
    { url: "offset", valueInteger: offset },
    { url: "length", valueInteger: length },
  ];
  return { url, extension };
}

/** The mentions of one narrative that share an extension. */
export class MentionGroup {
  readonly path: string;
  /** The least confident, which speaks for all. */
  weakest: Abbreviation & Reading;
  readonly spans: StoredSpan[];

  constructor(path: string, first: Abbreviation & Reading, span: StoredSpan) {
    this.path = path;
    this.weakest = first;
    this.spans = [span];
  }
}

const isAlike = (a: Abbreviation, b: Abbreviation): boolean =>
  a.expansion === b.expansion &&
  a.status === b.status &&
  a.cui === b.cui &&
  (a.confidence === 1) === (b.confidence === 1);

const keyOf = ({ text, status, expansion, cui, confidence }: Abbreviation): string =>
  `${text}\0${status}\0${expansion}\0${cui}\0${confidence === 1}`;

/** One group for each written form, status and sense, in order of first mention. Corrections have their own. */
export function groupMentions(path: string, text: string, mentions: Abbreviation[]): MentionGroup[] {
  const groups: MentionGroup[] = [];
  // A form nearly always reads as it first did, and then its text is key enough.
  const byKey = new Map<string, MentionGroup>();
  const codePointsBefore = codePointCounter(text);
  for (const mention of mentions as (Abbreviation & Reading)[]) {
    // An unknown token may be a name.
    if (mention.status === "unknown" || !mention.expansion) continue;
    const span = storedSpan(mention, codePointsBefore);
    const first = byKey.get(mention.text);
    const key = !first || isAlike(first.weakest, mention) ? mention.text : keyOf(mention);
    const group = key === mention.text ? first : byKey.get(key);
    if (group) {
      group.spans.push(span);
      if (mention.confidence < group.weakest.confidence) group.weakest = mention;
    } else {
      const opened = new MentionGroup(path, mention, span);
      groups.push(opened);
      byKey.set(key, opened);
    }
  }
  return groups;
}

/** An uncertain mention asserts no sense, for readers who ignore confidence. */
export function abbreviationExtension({ path, weakest, spans }: MentionGroup): Extension {
  const parts: Extension[] = [
    { url: "text", valueString: writable(weakest.text) },
    { url: "status", valueCode: weakest.status },
  ];
  if (weakest.status === "resolved") parts.push(...senseParts(weakest, weakest.codes), confidencePart(weakest));
  else {
    parts.push(confidencePart(weakest));
    for (const reading of candidatesOf(weakest)) {
      parts.push({ url: "candidate", extension: [...senseParts(reading), confidencePart(reading)] });
    }
  }
  if (weakest.errorProne) parts.push({ url: "errorProne", valueBoolean: true });
  parts.push({ url: "path", valueString: path });
  for (const span of spans) parts.push(spanPart("span", span));
  return { url: ABBREVIATION_URL, extension: parts };
}

/** `concepts` is the digest of the note's concept tags. */
export function enrichmentExtension(modelVersion: string, narratives: MarkerEntry[], concepts?: string): Extension {
  const parts: Extension[] = [{ url: "model", valueString: modelVersion }];
  if (concepts) parts.push({ url: "concepts", valueString: concepts });
  for (const { path, outcome, digest, source, plainWords = [] } of narratives) {
    const extension: Extension[] = [
      { url: "path", valueString: path },
      { url: "outcome", valueCode: outcome },
    ];
    if (digest) extension.push({ url: "digest", valueString: digest });
    if (source) extension.push({ url: "source", valueString: source });
    for (const span of plainWords) extension.push(spanPart("plainWord", span));
    parts.push({ url: "narrative", extension });
  }
  return { url: ENRICHMENT_URL, extension: parts };
}
