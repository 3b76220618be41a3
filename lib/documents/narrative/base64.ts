/** Decodes base64, which may hold white space or lack its padding. Returns undefined when it is broken or cut off. */
export function decodeBase64(data: string): Buffer | undefined {
  const bytes = Buffer.from(data, "base64");
  // Node passes over what is not base64, so the length shows whether every character counted.
  const padding = data.endsWith("==") ? 2 : data.endsWith("=") ? 1 : 0;
  if (data.length % 4 === 0 && bytes.length === (data.length / 4) * 3 - padding) return bytes;
  const written = data.replace(/\s+/g, "").replaceAll("+", "-").replaceAll("/", "_");
  return written.replace(/={1,2}$/, "") === bytes.toString("base64url") ? bytes : undefined;
}
