import { randomUUID } from "node:crypto";
import type { BigIntStats } from "node:fs";
import { type FileHandle, mkdir, open, readdir, rename, rm, stat, utimes, writeFile } from "node:fs/promises";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { InputError } from "../input-error.ts";
import {
  type ObjectBody,
  type ObjectInfo,
  type ObjectStore,
  type WriteCondition,
  WriteConflict,
} from "./object-store.ts";

/** Starts the names of unfinished writes and locks, which are never listed. */
const SCRATCH = ".longhand-";
/** A lock is held for one stat and one rename, so an older one belongs to a dead process. */
const STALE_LOCK_MS = 10_000;
/** A draft that has not grown for this long is abandoned, even if its writer's process id is in use again. */
const STALE_DRAFT_MS = 3_600_000;

/** A folder that behaves as an S3 prefix does, also between processes. Its files are private to their owner. */
export class FolderStore implements ObjectStore {
  readonly #root: string;

  constructor(root: string) {
    this.#root = resolve(root);
  }

  address(key: string): string {
    const path = join(this.#root, key);
    if (relative(this.#root, path).split(sep)[0] === "..") throw new InputError(`${key}: outside ${this.#root}`);
    return path;
  }

  async get(key: string): Promise<(ObjectInfo & { bytes: Uint8Array }) | undefined> {
    const opened = await this.#open(key);
    if (!opened) return undefined;
    return { ...opened.info, bytes: await opened.file.readFile().finally(() => opened.file.close()) };
  }

  async stream(key: string): Promise<(ObjectInfo & { body: Readable }) | undefined> {
    const opened = await this.#open(key);
    return opened && { ...opened.info, body: opened.file.createReadStream() };
  }

  async put(key: string, body: ObjectBody, condition?: WriteCondition): Promise<string> {
    const path = this.address(key);
    const draft = join(dirname(path), `${SCRATCH}${process.pid}.${randomUUID()}`);
    await mkdir(dirname(path), { recursive: true });
    try {
      await writeFile(draft, body, { mode: 0o600 });
      // The file system's own clock ticks too slowly to tell two quick writes apart.
      const now = (performance.timeOrigin + performance.now()) / 1000;
      await utimes(draft, now, now);
      const etag = etagOf(await stat(draft, { bigint: true }));
      await whileLocked(path, async () => {
        if (condition) {
          const stats = await stat(path, { bigint: true }).catch(ignoreMissing);
          const expected = "ifMatch" in condition ? condition.ifMatch : undefined;
          if ((stats && etagOf(stats)) !== expected) throw new WriteConflict(path);
        }
        await rename(draft, path);
      });
      return etag;
    } finally {
      await rm(draft, { force: true });
    }
  }

  async *list(prefix: string = ""): AsyncIterable<ObjectInfo> {
    const folder = prefix.slice(0, prefix.lastIndexOf("/") + 1);
    const names = (await readdir(this.address(folder), { recursive: true }).catch(ignoreMissing)) ?? [];
    const keys = names
      .filter((name) => !basename(name).startsWith(SCRATCH))
      .map((name) => folder + name.replaceAll(sep, "/"))
      .filter((key) => key.startsWith(prefix))
      .map((key) => Buffer.from(key))
      .sort(Buffer.compare);
    for (const key of keys.map(String)) {
      const stats = await stat(this.address(key), { bigint: true }).catch(ignoreMissing);
      if (stats?.isFile()) yield infoOf(key, stats);
    }
  }

  async delete(key: string): Promise<void> {
    await rm(this.address(key), { force: true });
  }

  /** Deletes the unfinished writes of processes that were killed. Call it before this process writes here. */
  async removeAbandoned(): Promise<void> {
    for (const name of (await readdir(this.#root, { recursive: true }).catch(ignoreMissing)) ?? []) {
      if (!basename(name).startsWith(SCRATCH)) continue;
      const stats = await stat(this.address(name)).catch(ignoreMissing);
      const writer = Number(/^\d+(?=\.)/.exec(basename(name).slice(SCRATCH.length))?.[0]);
      const isGrowing = stats && Date.now() - stats.mtimeMs < STALE_DRAFT_MS;
      if (stats?.isFile() && !(isGrowing && isAnotherLiveProcess(writer))) await this.delete(name);
    }
  }

  async #open(key: string): Promise<{ file: FileHandle; info: ObjectInfo } | undefined> {
    const file = await open(this.address(key)).catch(ignoreMissing);
    if (!file) return undefined;
    const stats = await file.stat({ bigint: true });
    if (!stats.isDirectory()) return { file, info: infoOf(key, stats) };
    await file.close();
    return undefined;
  }
}

function isAnotherLiveProcess(id: number): boolean {
  try {
    // Signal 0 only asks whether the process exists.
    return id > 0 && id !== process.pid && process.kill(id, 0);
  } catch {
    return false;
  }
}

function infoOf(key: string, stats: BigIntStats): ObjectInfo {
  return { key, size: Number(stats.size), etag: etagOf(stats) };
}

function etagOf(stats: BigIntStats): string {
  return [stats.ino, stats.mtimeNs, stats.size].map((part) => part.toString(36)).join("-");
}

function ignoreMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code === "ENOENT" || error.code === "ENOTDIR") return undefined;
  throw error;
}

async function whileLocked(path: string, action: () => Promise<void>): Promise<void> {
  const lock = join(dirname(path), `${SCRATCH}lock`);
  for (;;) {
    try {
      await writeFile(lock, "", { flag: "wx" });
      break;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
      const held = await stat(lock).catch(ignoreMissing);
      if (held && Date.now() - held.mtimeMs > STALE_LOCK_MS) await rm(lock, { force: true });
      else await sleep(2);
    }
  }
  await action().finally(() => rm(lock, { force: true }));
}
