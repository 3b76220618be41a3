import type { FileView } from "../api/views.ts";
import { byId, count } from "./dom.ts";
import { enrichedFile } from "./server.ts";

const SHOWN_BYTES = 200_000;

export async function showFhirOutput({ id, name }: FileView): Promise<void> {
  byId("fhir-text").replaceChildren();
  byId("fhir-size").textContent = "Enriching…";
  const output = await enrichedFile(id);
  const text = await output.slice(0, SHOWN_BYTES).text();
  // An attachment's base64 would push the extensions out of sight.
  const shown = text.replace(/([A-Za-z0-9+/]{48})[A-Za-z0-9+/=]{80,}/g, "$1…");
  byId("fhir-text").textContent = shown;
  const isWhole = shown === text && output.size <= SHOWN_BYTES;
  byId("fhir-size").textContent =
    `${count(output.size)} bytes${isWhole ? "" : ", shortened here and whole in the download"}`;

  const link = byId<HTMLAnchorElement>("download");
  URL.revokeObjectURL(link.href);
  link.href = URL.createObjectURL(output);
  const extension = /^\s*</.test(text) ? "xml" : /\.(ndjson|jsonl)/i.test(name) ? "ndjson" : "json";
  link.download = `${name.replace(/\.\w+(\.gz)?$/i, "")}.enriched.${extension}`;
}
