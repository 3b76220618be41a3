import type { Extension } from "@medplum/fhirtypes";
import type { Abbreviation, Reading } from "../../language/annotate/abbreviation.ts";
import type { Code } from "../../language/concepts/term.ts";
import type { Span } from "../../language/text/span.ts";
import { codePointCounter } from "../narrative/offsets.ts";
import type { Outcome } from "../narrative/outcome.ts";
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
export interface NarrativeOutcome {
  path: string;
  outcome: Outcome;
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

/** Neither a FHIR string nor XML may hold a control character. U+001E is Word's non-breaking hyphen. */
function writable(text: string): string {
  return text.replace(/[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu, (bad) => (bad === "\x1e" ? "-" : " "));
}

function senseParts({ expansion, cui, confidence }: Reading, codes: readonly Code[] = []): Extension[] {
  const parts: Extension[] = [{ url: "expansion", valueString: writable(expansion) }];
  if (cui) parts.push({ url: "concept", valueCoding: { system: UMLS_SYSTEM, code: cui } });
  for (const code of codes) parts.push({ url: "code", valueCoding: { ...code } });
  parts.push({ url: "confidence", valueDecimal: confidence });
  return parts;
}

/** Everything but the path and spans. An uncertain mention asserts no sense, for readers who ignore confidence. */
function meaningParts(mention: Abbreviation & Reading): Extension[] {
  const parts: Extension[] = [
    { url: "text", valueString: writable(mention.text) },
    { url: "status", valueCode: mention.status },
  ];
  if (mention.status === "resolved") parts.push(...senseParts(mention, mention.codes));
  else {
    parts.push({ url: "confidence", valueDecimal: mention.confidence });
    const plausible = mention.alternatives?.filter(({ confidence }) => confidence >= LEAST_CANDIDATE_CONFIDENCE) ?? [];
    for (const reading of [mention, ...plausible].slice(0, MOST_CANDIDATES)) {
      parts.push({ url: "candidate", extension: senseParts(reading) });
    }
  }
  if (mention.errorProne) parts.push({ url: "errorProne", valueBoolean: true });
  return parts;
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

/** One extension for each written form, status and sense, in order of first mention. Corrections have their own. */
export function abbreviationExtensions(path: string, text: string, mentions: Abbreviation[]): Extension[] {
  const groups = new Map<string, { weakest: Abbreviation; spans: Extension[] }>();
  const codePointsBefore = codePointCounter(text);
  for (const mention of mentions) {
    // An unknown token may be a name.
    if (mention.status === "unknown" || !mention.expansion) continue;
    const span = spanPart("span", storedSpan(mention, codePointsBefore));
    const key = `${mention.text}\0${mention.status}\0${mention.expansion}\0${mention.cui}\0${mention.confidence === 1}`;
    const group = groups.get(key);
    if (!group) groups.set(key, { weakest: mention, spans: [span] });
    else {
      group.spans.push(span);
      if (mention.confidence < group.weakest.confidence) group.weakest = mention;
    }
  }
  const extensions: Extension[] = [];
  for (const { weakest, spans } of groups.values()) {
    const parts = meaningParts(weakest as Abbreviation & Reading);
    parts.push({ url: "path", valueString: path });
    for (const span of spans) parts.push(span);
    extensions.push({ url: ABBREVIATION_URL, extension: parts });
  }
  return extensions;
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
