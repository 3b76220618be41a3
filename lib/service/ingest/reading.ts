import type { FetchAttachment } from "../../documents/fhir/attachment.ts";
import type { EnrichOptions } from "../../documents/notes/enrich.ts";
import { createAttachmentFetcher } from "../server/attachments.ts";
import type { Services } from "../stack/services.ts";

export type ReadingOptions = EnrichOptions & { fetchAttachment: FetchAttachment };

/** How the stack reads a note. In a file, a relative URL means the FHIR server only if the operator says so. */
export async function readingOptions(from: "server" | "file", services: Services): Promise<ReadingOptions> {
  const { attachments, allowRestricted, filesFromServer } = services.config;
  const server = from === "server" || filesFromServer ? await services.server() : undefined;
  const fetchAttachment = createAttachmentFetcher(attachments, server);
  return { annotator: await services.annotator(), allowRestricted, fetchAttachment };
}
