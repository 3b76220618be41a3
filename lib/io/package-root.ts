import { fileURLToPath } from "node:url";

/** This source file stands two folders below the root, and every bundle of it one. */
const ROOT = new URL(import.meta.url.endsWith(".ts") ? "../../" : "../", import.meta.url);

/** The path of a file that ships with the package. */
export const packageFile = (relativePath: string): string => fileURLToPath(new URL(relativePath, ROOT));
