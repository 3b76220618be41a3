import type { FetchAttachment } from "../../documents/fhir/attachment.ts";
import { type EnrichOptions, type EnrichResult, enrichResource } from "../../documents/notes/enrich.ts";
import { InputError } from "../../io/input-error.ts";
import { createAttachmentFetcher } from "../server/attachments.ts";
import type { Services } from "../stack/services.ts";

export type ReadingOptions = EnrichOptions & { fetchAttachment: FetchAttachment };

/** How the stack reads a note. In a file, a relative URL means the FHIR server only if the operator says so. */
export async function readingOptions(from: "server" | "file", services: Services): Promise<ReadingOptions> {
  const { attachments, allowRestricted, conceptTags, filesFromServer } = services.config;
  const server = from === "server" || filesFromServer ? await services.server() : undefined;
  const fetchAttachment = createAttachmentFetcher(attachments, server);
  return { annotator: await services.annotator(), allowRestricted, tags: conceptTags, fetchAttachment };
}

/** Throws where `enrichResource` would only report an error. */
export async function enrichWhole<T extends object>(resource: T, options: EnrichOptions): Promise<EnrichResult<T>> {
  const result = await enrichResource(resource, options);
  const error = result.problems.find(({ severity }) => severity === "error");
  if (error) throw new InputError(error.message);
  return result;
}
