// The extensions of `extensions.ts` as compact JSON, byte for byte. Making their many small objects only to print them
// would take a quarter of the time that a short note is given.
import { JsonText, quoted } from "../../io/json-text.ts";
import type { Reading } from "../../language/annotate/abbreviation.ts";
import type { Code } from "../../language/concepts/term.ts";
import { remembering } from "../../language/text/remembering.ts";
import {
  ABBREVIATION_URL,
  candidatesOf,
  ENRICHMENT_URL,
  type MarkerEntry,
  type MentionGroup,
  type StoredSpan,
  senseParts,
  writable,
} from "./extensions.ts";

/** What was last printed for an expansion. A candidate has no codes, so each role has its own. */
interface PrintedSense {
  cui?: string;
  codes?: readonly Code[];
  json?: string;
}

function sensePrinter(): (reading: Reading, codes?: readonly Code[]) => string {
  const lastOf = remembering((): PrintedSense => ({}));
  return (reading, codes) => {
    const last = lastOf(reading.expansion);
    if (last.json === undefined || last.cui !== reading.cui || last.codes !== codes) {
      last.cui = reading.cui;
      last.codes = codes;
      last.json = JSON.stringify(senseParts(reading, codes)).slice(1, -1);
    }
    return `${last.json},${printConfidence(reading)}`;
  };
}

const [printSense, printCandidate] = [sensePrinter(), sensePrinter()];

const printConfidence = ({ confidence }: Reading): string =>
  `{"url":"confidence","valueDecimal":${Number.isFinite(confidence) ? confidence : null}}`;

const printSpan = (url: string, { offset, length }: StoredSpan): string =>
  `,{"url":"${url}","extension":[{"url":"offset","valueInteger":${offset}},{"url":"length","valueInteger":${length}}]}`;

export function printAbbreviation({ path, weakest, spans }: MentionGroup): JsonText {
  let json = `{"url":"${ABBREVIATION_URL}","extension":[{"url":"text","valueString":${quoted(writable(weakest.text))}`;
  if (weakest.status === "resolved") {
    json += `},{"url":"status","valueCode":"resolved"},${printSense(weakest, weakest.codes)}`;
  } else {
    json += `},{"url":"status","valueCode":"uncertain"},${printConfidence(weakest)}`;
    for (const reading of candidatesOf(weakest))
      json += `,{"url":"candidate","extension":[${printCandidate(reading)}]}`;
  }
  if (weakest.errorProne) json += ',{"url":"errorProne","valueBoolean":true}';
  json += `,{"url":"path","valueString":"${path}"}`;
  for (const span of spans) json += printSpan("span", span);
  return new JsonText(`${json}]}`);
}

/** For entries of this run, whose paths, outcomes and digests need no escapes. */
export function printEnrichment(modelVersion: string, narratives: MarkerEntry[], concepts?: string): JsonText {
  let json = `{"url":"${ENRICHMENT_URL}","extension":[{"url":"model","valueString":${quoted(modelVersion)}}`;
  if (concepts) json += `,{"url":"concepts","valueString":"${concepts}"}`;
  for (const { path, outcome, digest, source, plainWords = [] } of narratives) {
    json += `,{"url":"narrative","extension":[{"url":"path","valueString":"${path}"},{"url":"outcome","valueCode":"${outcome}"}`;
    if (digest) json += `,{"url":"digest","valueString":"${digest}"}`;
    if (source) json += `,{"url":"source","valueString":"${source}"}`;
    for (const span of plainWords) json += printSpan("plainWord", span);
    json += "]}";
  }
  return new JsonText(`${json}]}`);
}
