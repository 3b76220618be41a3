import { collect, gunzipped } from "../../io/bytes.ts";
import { InputError } from "../../io/input-error.ts";
import { isBlank } from "../../io/lines.ts";
import { decodeUtf8, utf8Chunks } from "../../io/text.ts";
import type { Format } from "../narrative/read.ts";
import { formatOf } from "./site-notes.ts";

const CONTENT_TYPES: Record<Format, string> = {
  plain: "text/plain; charset=utf-8",
  html: "text/html",
  xhtml: "application/xhtml+xml",
  xml: "application/xml",
  rtf: "application/rtf",
  pdf: "application/pdf",
};

/** A FHIR file as it is. Any other note becomes a DocumentReference's attachment, and is read as one would be. */
export async function asFhirFile(file: Uint8Array, name: string): Promise<Buffer> {
  const bytes = await collect(gunzipped([file], name), name);
  const utf8 = await collect(utf8Chunks([bytes], name), name);
  if (isBlank(utf8)) throw new InputError(`${name}: there is no text`);
  const format = formatOf(utf8, name);
  if (format === "records") return bytes;
  const data = (format === "plain" ? Buffer.from(decodeUtf8(utf8, name)) : bytes).toString("base64");
  const resource = {
    resourceType: "DocumentReference",
    status: "current",
    content: [{ attachment: { contentType: CONTENT_TYPES[format], data } }],
  };
  return Buffer.from(`${JSON.stringify(resource, undefined, 2)}\n`);
}
