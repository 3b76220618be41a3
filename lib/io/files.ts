import { readdirSync, statSync } from "node:fs";
import { basename, extname, join } from "node:path";
import { InputError } from "./input-error.ts";

export const STANDARD_INPUT = "-";

export interface InputFile {
  path: string;
  /** The path below the folder that was named, or the file's own name. */
  relativePath: string;
  /** Zero when it is not known. */
  size: number;
}

const CAUSES: Record<string, string> = {
  ENOENT: "no such file or folder",
  EACCES: "permission denied",
  EISDIR: "a folder, where a file is needed",
  ENOTDIR: "a file, where a folder is needed",
  EEXIST: "a file, where a folder is needed",
  ENOSPC: "the disk is full",
  EROFS: "the disk is read-only",
};

/** Rewords a file system error for the user. Other errors are returned as they are. */
export function fileError(error: unknown, name: string): unknown {
  const cause = CAUSES[(error as NodeJS.ErrnoException).code ?? ""];
  return cause ? new InputError(`${name}: ${cause}`) : error;
}

/** What messages call a path. */
export function nameOf(path: string): string {
  return path === STANDARD_INPUT ? "standard input" : path;
}

export const isNamedGzip = (path: string): boolean => /\.gz$/i.test(path);

/** The extension that says what a file holds, in lower case: `.ndjson` for `Notes.NDJSON.gz`. */
export function extensionOf(path: string): string {
  return extname(path.toLowerCase().replace(/\.gz$/, ""));
}

function* filesBelow(root: string, folder: string, extensions?: readonly string[]): Generator<InputFile> {
  const entries = readdirSync(join(root, folder), { withFileTypes: true }).filter(({ name }) => !name.startsWith("."));
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const relativePath = join(folder, entry.name);
    const path = join(root, relativePath);
    if (entry.isDirectory()) yield* filesBelow(root, relativePath, extensions);
    else if (extensions?.includes(extensionOf(path)) ?? true) {
      const stats = statSync(path);
      if (stats.isFile()) yield { path, relativePath, size: stats.size };
    }
  }
}

function filesAt(path: string, extensions?: readonly string[]): InputFile[] {
  if (path === STANDARD_INPUT) return [{ path, relativePath: path, size: 0 }];
  const stats = statSync(path);
  if (!stats.isDirectory()) return [{ path, relativePath: basename(path), size: stats.size }];
  const files = [...filesBelow(path, "", extensions)];
  if (files.length > 0) return files;
  throw new InputError(`${path}: the folder holds no ${extensions ? `${extensions.join(", ")} ` : ""}files`);
}

/**
 * The files that paths stand for, in a fixed order. No path means standard input. A folder gives every file below it
 * that has one of the extensions (also gzipped), hidden ones aside. A file that is named is always taken.
 */
export function listFiles(paths: readonly string[], extensions?: readonly string[]): InputFile[] {
  return (paths.length > 0 ? paths : [STANDARD_INPUT]).flatMap((path) => {
    try {
      return filesAt(path, extensions);
    } catch (error) {
      throw fileError(error, (error as NodeJS.ErrnoException).path ?? path);
    }
  });
}
