import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, extname, join } from "node:path";
import { InputError } from "./input-error.ts";
import { inFigures } from "./limits.ts";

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

/** What a walk has left out, for one message. */
interface PassedOver {
  otherKinds: string[];
  brokenLinks: string[];
}

const MOST_NAMED = 5;

function filesBelow(root: string, extensions: readonly string[] | undefined, passed: PassedOver): InputFile[] {
  const files: InputFile[] = [];
  const seen = new Set<string>();
  const links: string[] = [];
  const visit = (folder: string): void => {
    // A link may lead to a folder that was read already, or to one above it.
    if (seen.size === seen.add(realpathSync(join(root, folder))).size) return;
    const entries = readdirSync(join(root, folder), { withFileTypes: true }).filter(({ name }) => name[0] !== ".");
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const relativePath = join(folder, entry.name);
      const path = join(root, relativePath);
      const stats = entry.isSymbolicLink() && !existsSync(path) ? undefined : statSync(path);
      if (!stats) passed.brokenLinks.push(relativePath);
      else if (entry.isDirectory()) visit(relativePath);
      else if (stats.isDirectory()) links.push(relativePath);
      else if (stats.isFile() && (extensions?.includes(extensionOf(path)) ?? true)) {
        files.push({ path, relativePath, size: stats.size });
      } else passed.otherKinds.push(relativePath);
    }
  };
  visit("");
  // Links come last, so that a folder goes by its own name where it has one.
  for (const link of links) visit(link);
  return files;
}

export function someOf(names: string[]): string {
  const more = names.length - MOST_NAMED;
  return names.slice(0, MOST_NAMED).join(", ") + (more > 0 ? ` and ${inFigures(more)} more` : "");
}

function filesAt(path: string, extensions?: readonly string[], onSkip?: (message: string) => void): InputFile[] {
  if (path === STANDARD_INPUT) return [{ path, relativePath: path, size: 0 }];
  const stats = statSync(path);
  if (!stats.isDirectory()) return [{ path, relativePath: basename(path), size: stats.size }];
  const passed: PassedOver = { otherKinds: [], brokenLinks: [] };
  const files = filesBelow(path, extensions, passed);
  const kinds = extensions ? `${extensions.join(", ")} files` : "files";
  if (passed.brokenLinks.length > 0) onSkip?.(`${path}: skipped ${someOf(passed.brokenLinks)}: the link leads nowhere`);
  if (files.length === 0) throw new InputError(`${path}: the folder holds no ${kinds}`);
  if (passed.otherKinds.length > 0) onSkip?.(`${path}: skipped ${someOf(passed.otherKinds)}: only ${kinds} are taken`);
  return files;
}

/**
 * The files that paths stand for, in a fixed order. No path means standard input. A folder gives every file below it
 * that has one of the extensions (also gzipped), hidden ones aside, and `onSkip` is told of the others.
 * A file that is named is always taken.
 */
export function listFiles(
  paths: readonly string[],
  extensions?: readonly string[],
  onSkip?: (message: string) => void,
): InputFile[] {
  return (paths.length > 0 ? paths : [STANDARD_INPUT]).flatMap((path) => {
    try {
      return filesAt(path, extensions, onSkip);
    } catch (error) {
      throw fileError(error, (error as NodeJS.ErrnoException).path ?? path);
    }
  });
}
