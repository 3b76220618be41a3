import { parseMediaType } from "../../lib/documents/narrative/format.ts";
import { readNarrative } from "../../lib/documents/narrative/read.ts";

export const read = (content, type, options) => readNarrative(Buffer.from(content), parseMediaType(type), options);

/** What a person would see, or why nothing. */
export const seen = async (content, type, options) => {
  const narrative = await read(content, type, options);
  return narrative.passages?.map(({ text }) => text).join("|") ?? narrative;
};
