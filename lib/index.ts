export type { FetchAttachment } from "./documents/fhir/attachment.ts";
export type { Counts, Problem } from "./documents/fhir/counts.ts";
export { ABBREVIATION_URL, ENRICHMENT_URL } from "./documents/fhir/extensions.ts";
export { type StripResult, stripResource } from "./documents/fhir/strip.ts";
export { CONCEPT_SYSTEM } from "./documents/fhir/tags.ts";
export type { Outcome } from "./documents/narrative/outcome.ts";
export { type EnrichOptions, type EnrichResult, enrichResource } from "./documents/notes/enrich.ts";
export { readEnrichment, type StoredNarrative } from "./documents/notes/read-back.ts";
export { enrichStream, type StreamOptions, stripStream } from "./documents/notes/stream.ts";
export { InputError } from "./io/input-error.ts";
export type {
  Abbreviation,
  AnnotateOptions,
  Annotator,
  Basis,
  ConceptAnnotator,
  Reading,
  Status,
} from "./language/annotate/abbreviation.ts";
export { type AnnotatorOptions, openAnnotator } from "./language/annotate/open-annotator.ts";
export type { Locale, SiteRule } from "./language/annotate/settings.ts";
export type { Code, Concept } from "./language/concepts/term.ts";
export { expandText } from "./language/views/expand-text.ts";
export { type CopyFormat, readingCopy } from "./language/views/reading-copy.ts";
