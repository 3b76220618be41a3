/** Loaded when it is first needed, which in a short run it may never be. */
let hash: typeof import("node:crypto").hash | undefined;

/** SHA-256 of the text's UTF-8, in hex. */
export function digestOf(text: string): string {
  hash ??= process.getBuiltinModule("node:crypto").hash;
  return hash("sha256", text);
}

/** The same for the same text, in the shape of a version 4 UUID. */
export function uuidOf(text: string): string {
  return digestOf(text).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "$1-$2-4$3-8$4-$5");
}
