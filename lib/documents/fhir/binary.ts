import { decodeBase64 } from "../narrative/base64.ts";
import type { Narrative } from "../narrative/narrative.ts";
import type { NotRead, Refusal } from "../narrative/outcome.ts";
import { type FhirObject, listOf, objectOf, stringOf } from "./elements.ts";

/** How a Binary is guarded: its `meta.security` and its `securityContext.reference`. */
export interface Guard {
  securityLabels?: readonly { system?: unknown; code?: unknown }[];
  securityContext?: string;
}

export interface FetchedAttachment extends Guard {
  bytes: Uint8Array;
  contentType?: string;
}

/** A Binary in the same document. However many attachments name it, it is decoded once and read once for each type. */
export interface HeldBinary {
  resource: FhirObject;
  content?: FetchedAttachment | NotRead;
  narratives?: Map<string, Narrative | Refusal>;
}

export function guardOf(binary: FhirObject): Guard {
  return {
    securityLabels: listOf(objectOf(binary.meta).security),
    securityContext: stringOf(objectOf(binary.securityContext).reference),
  };
}

/** The bytes and guard of a Binary resource. Its `data` was called `content` before R4. */
export function binaryContent(binary: object): FetchedAttachment | NotRead {
  const { data, content, contentType } = binary as FhirObject;
  const encoded = stringOf(data) ?? stringOf(content);
  if (!encoded) return "no-content";
  const bytes = decodeBase64(encoded);
  return bytes ? { bytes, contentType: stringOf(contentType), ...guardOf(binary as FhirObject) } : "bad-base64";
}

/** A Bundle's Binaries, by `fullUrl` and by `Binary/id`. */
export function indexBinaries(entries: FhirObject[]): Map<string, HeldBinary> {
  const binaries = new Map<string, HeldBinary>();
  for (const entry of entries) {
    const resource = objectOf(entry.resource);
    if (resource.resourceType !== "Binary") continue;
    const held = { resource };
    if (typeof entry.fullUrl === "string") binaries.set(entry.fullUrl, held);
    if (typeof resource.id === "string") binaries.set(`Binary/${resource.id}`, held);
  }
  return binaries;
}
