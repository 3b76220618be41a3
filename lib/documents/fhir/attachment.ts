import type { Awaitable } from "../../io/awaitable.ts";
import { digestOf } from "../../io/digest.ts";
import { decodeBase64 } from "../narrative/base64.ts";
import type { MediaType, ReadOptions } from "../narrative/format.ts";
import { parseMediaType } from "../narrative/format.ts";
import type { Narrative } from "../narrative/narrative.ts";
import type { NotRead, Refusal } from "../narrative/outcome.ts";
import { readNarrative } from "../narrative/read.ts";
import type { HeldBinary } from "./binary.ts";
import { binaryContent, type FetchedAttachment } from "./binary.ts";
import { type FhirObject, listOf, stringOf } from "./elements.ts";
import type { FhirNote } from "./notes.ts";
import { isGuardedMoreTightly, withoutVersion } from "./security.ts";

/**
 * Fetches what an attachment's URL names. A permanent cause is returned, and is recorded on the note.
 * A passing fault is thrown, and reaches the caller so that the note can be tried again.
 */
export type FetchAttachment = (url: string, contentType: string | undefined) => Promise<FetchedAttachment | NotRead>;

export interface NarrativeOptions extends ReadOptions {
  /** Without it, only inline data and Binaries that are contained or in the same Bundle are read. */
  fetchAttachment?: FetchAttachment;
}

/** https://hl7.org/fhir/R4/bundle.html#references */
export function findBinary(url: string, note: FhirNote): HeldBinary | undefined {
  if (url.startsWith("#")) {
    const holder = note.container ?? note;
    holder.contained ??= new Map(
      listOf(holder.resource.contained)
        .filter(({ resourceType }) => resourceType === "Binary")
        .map((resource) => [resource.id, { resource }]),
    );
    return holder.contained.get(url.slice(1));
  }
  const reference = withoutVersion(url).replace(/^\/(?=Binary\/)/, "");
  const base = note.fullUrl?.replace(/[^/]+\/[^/]+$/, "") ?? "";
  for (const { binaries } of note.bundles) {
    const binary = binaries.get(base + reference) ?? binaries.get(reference);
    if (binary) return binary;
  }
  return undefined;
}

/**
 * Changes when an attachment comes to point at other content, which tells of an amendment without a fetch.
 * A server may give one Binary under several addresses, and sign a link anew for each read.
 */
export function sourceDigest({ url, data, hash, size }: FhirObject): string | undefined {
  if (typeof url !== "string" || stringOf(data)) return undefined;
  const binary = /(?:^|\/)binary\/([^/?]+(?:\/_history\/[^/?]+)?)/i.exec(url)?.[1];
  const unsigned = url.replace(/\?.*(?:sig|signature|token)=.*/i, "");
  return digestOf([binary ?? unsigned, hash, size].map((part) => stringOf(part) ?? Number(part)).join(" ")).slice(
    0,
    16,
  );
}

/** A Binary knows its own type best, but a file store often answers `application/octet-stream`. */
function mediaTypeOf(stated: MediaType | undefined, own: string | undefined): MediaType | undefined {
  const type = own === undefined ? undefined : parseMediaType(own);
  const isKnown = type?.format && (type.format !== "any" || !stated?.format);
  return isKnown ? { format: type.format, charset: type.charset ?? stated?.charset } : (stated ?? type);
}

export function readAttachment(
  attachment: FhirObject,
  note: FhirNote,
  options: NarrativeOptions,
): Awaitable<Narrative | Refusal> {
  const data = stringOf(attachment.data);
  const url = stringOf(attachment.url);
  const contentType = stringOf(attachment.contentType);
  if (data === undefined) return url === undefined ? "no-content" : readLinked(url, contentType, note, options);
  if (contentType === undefined) return "no-content-type";
  const stated = parseMediaType(contentType);
  if (!stated.format) return "unsupported-type";
  const bytes = decodeBase64(data);
  return bytes ? readNarrative(bytes, stated, options) : "bad-base64";
}

async function readLinked(
  url: string,
  contentType: string | undefined,
  note: FhirNote,
  options: NarrativeOptions,
): Promise<Narrative | Refusal> {
  const stated = contentType === undefined ? undefined : parseMediaType(contentType);
  const binary = findBinary(url, note);
  let content: FetchedAttachment | NotRead;
  if (binary) {
    binary.content ??= binaryContent(binary.resource);
    content = binary.content;
  } else if (stated && !stated.format) content = "unsupported-type";
  else if (url.startsWith("#")) content = "not-found";
  else content = (await options.fetchAttachment?.(url, contentType)) ?? "not-fetched";
  if (typeof content === "string") return content;
  if (!options.allowRestricted && isGuardedMoreTightly(content, note)) return "restricted";
  const type = mediaTypeOf(stated, content.contentType);
  if (!type) return "no-content-type";
  const key = `${type.format} ${type.charset}`;
  const narrative = binary?.narratives?.get(key) ?? (await readNarrative(content.bytes, type, options));
  if (binary) binary.narratives = (binary.narratives ?? new Map()).set(key, narrative);
  return narrative;
}
