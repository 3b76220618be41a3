import { decodeBase64 } from "../narrative/base64.ts";
import type { Narrative } from "../narrative/narrative.ts";
import type { NotRead } from "../narrative/outcome.ts";
import { type MediaType, parseMediaType, type ReadOptions, readNarrative } from "../narrative/read.ts";
import { type FhirObject, listOf, stringOf } from "./elements.ts";
import type { HeldBinary, Note } from "./notes.ts";
import { type Guard, guardOf, isGuardedMoreTightly, withoutVersion } from "./security.ts";

export interface FetchedAttachment extends Guard {
  bytes: Uint8Array;
  contentType?: string;
}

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
export function findBinary(url: string, note: Note): HeldBinary | undefined {
  if (url.startsWith("#")) {
    note.contained ??= new Map(
      listOf(note.resource.contained)
        .filter(({ resourceType }) => resourceType === "Binary")
        .map((resource) => [resource.id, { resource }]),
    );
    return note.contained.get(url.slice(1));
  }
  const reference = withoutVersion(url).replace(/^\/(?=Binary\/)/, "");
  const base = note.fullUrl?.replace(/[^/]+\/[^/]+$/, "") ?? "";
  for (const { binaries } of note.bundles) {
    const binary = binaries.get(base + reference) ?? binaries.get(reference);
    if (binary) return binary;
  }
  return undefined;
}

/** The bytes and guard of a Binary resource. Its `data` was called `content` before R4. */
export function binaryContent(binary: object): FetchedAttachment | NotRead {
  const { data, content, contentType } = binary as FhirObject;
  const encoded = stringOf(data) ?? stringOf(content);
  if (!encoded) return "no-content";
  const bytes = decodeBase64(encoded);
  return bytes ? { bytes, contentType: stringOf(contentType), ...guardOf(binary as FhirObject) } : "bad-base64";
}

/** A Binary knows its own type best, but a file store often answers `application/octet-stream`. */
function mediaTypeOf(stated: MediaType | undefined, own: string | undefined): MediaType | undefined {
  const type = own === undefined ? undefined : parseMediaType(own);
  return type?.format ? { format: type.format, charset: type.charset ?? stated?.charset } : (stated ?? type);
}

export async function readAttachment(
  attachment: FhirObject,
  note: Note,
  options: NarrativeOptions,
): Promise<Narrative | NotRead> {
  const data = stringOf(attachment.data);
  const url = stringOf(attachment.url);
  const contentType = stringOf(attachment.contentType);
  const stated = contentType === undefined ? undefined : parseMediaType(contentType);
  if (data !== undefined) {
    if (!stated?.format) return stated ? "unsupported-type" : "no-content-type";
    const bytes = decodeBase64(data);
    return bytes ? readNarrative(bytes, stated, options) : "bad-base64";
  }
  if (url === undefined) return "no-content";

  const binary = findBinary(url, note);
  let content: FetchedAttachment | NotRead;
  if (binary) {
    binary.content ??= binaryContent(binary.resource);
    content = binary.content;
  } else if (stated && !stated.format && !contentType?.includes("octet-stream")) content = "unsupported-type";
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
