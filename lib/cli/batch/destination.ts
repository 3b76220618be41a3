import {
  appendFileSync,
  closeSync,
  fstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { fileError, type InputFile, isNamedGzip, nameOf, STANDARD_INPUT } from "../../io/files.ts";
import { InputError } from "../../io/input-error.ts";
import { print } from "../terminal/output.ts";

/** Where the result of one input file goes. */
export interface Destination {
  write(bytes: Uint8Array): void | Promise<void>;
  /** An incomplete result is dropped where that is possible. */
  close(isComplete: boolean): void;
}

export interface Destinations {
  open(file: InputFile): Destination;
  /** Whether the result of this file is gzipped. */
  packs(file: InputFile): boolean;
}

/** The mode of a report, which may hold words from notes. */
export const OWNER_ONLY = 0o600;
const LINE_FEED = 0x0a;

/** The same for every name of one file, links included. */
function identityOf(path: string | number): string | undefined {
  const options = { bigint: true, throwIfNoEntry: false } as const;
  const stats = typeof path === "number" ? fstatSync(path, options) : statSync(path, options);
  return stats?.isFile() ? `${stats.dev}:${stats.ino}` : undefined;
}

/** Refuses, before any work, to write over an input or to write two results to one path. */
export function assertSafeToWrite(inputs: readonly { path: string }[], targets: readonly string[]): void {
  const names = new Map(inputs.map(({ path }) => [identityOf(path === STANDARD_INPUT ? 0 : path), nameOf(path)]));
  names.delete(undefined);
  const seen = new Set<string>();
  for (const target of [process.stdout.fd, ...targets]) {
    const input = names.get(identityOf(target));
    if (input) throw new InputError(`${input}: the output would overwrite this input; write it somewhere else`);
    if (typeof target === "number") continue;
    if (seen.has(resolve(target))) throw new InputError(`${target}: two results would be written to this one file`);
    seen.add(resolve(target));
  }
}

/** One file after another, each starting on a line of its own. */
export function toStandardOutput(): Destinations {
  let endsLine = true;
  const open = (): Destination => {
    let isFirst = true;
    return {
      async write(bytes): Promise<void> {
        if (bytes.length === 0) return;
        if (isFirst && !endsLine) await print("\n");
        isFirst = false;
        endsLine = bytes.at(-1) === LINE_FEED;
        await print(bytes);
      },
      close(): void {
        if (endsLine || !process.stdout.isTTY) return;
        process.stdout.write("\n");
        endsLine = true;
      },
    };
  };
  return { open, packs: () => false };
}

const DRAFT = /^\.(.+)\.[\da-f-]+\.partial$/s;
/** For each folder, the drafts that stood there before this run wrote to it, by the name of their result. */
const earlierDrafts = new Map<string, Map<string | undefined, string[]>>();

/** A run that was killed leaves its draft, which may hold notes. */
function removeEarlierDrafts(path: string): void {
  const folder = dirname(path);
  const drafts = earlierDrafts.getOrInsertComputed(folder, () =>
    Map.groupBy(readdirSync(folder), (name) => DRAFT.exec(name)?.[1]),
  );
  for (const name of drafts.get(basename(path)) ?? []) rmSync(join(folder, name), { force: true });
}

/** The file appears under its name only once it is whole. */
export function toFile(path: string, mode: number): Destination {
  const draft = join(dirname(path), `.${basename(path)}.${crypto.randomUUID().slice(0, 8)}.partial`);
  const naming = <T>(step: () => T): T => {
    try {
      return step();
    } catch (error) {
      throw fileError(error, path);
    }
  };
  naming(() => mkdirSync(dirname(path), { recursive: true }));
  naming(() => removeEarlierDrafts(path));
  const file = naming(() => openSync(draft, "wx", mode));
  const discard = (): void => rmSync(draft, { force: true });
  process.once("exit", discard);
  return {
    write: (bytes) => naming(() => appendFileSync(file, bytes)),
    close(isComplete): void {
      closeSync(file);
      try {
        if (isComplete) naming(() => renameSync(draft, path));
      } finally {
        process.off("exit", discard);
        discard();
      }
    },
  };
}

export function pathIn(folder: string, file: InputFile): string {
  return join(folder, file.relativePath);
}

/** A result keeps its input's name, and is open to no more readers than its input. */
export function toFolder(folder: string): Destinations {
  const open = (file: InputFile): Destination => {
    const path = pathIn(folder, file);
    const { write, close } = toFile(path, (statSync(file.path).mode & 0o666) | 0o200);
    return {
      write,
      close(isComplete): void {
        close(isComplete);
        // An earlier run's result would pass for this input's.
        if (!isComplete && statSync(path, { throwIfNoEntry: false })?.isFile()) rmSync(path);
      },
    };
  };
  return { open, packs: ({ path }) => isNamedGzip(path) };
}
