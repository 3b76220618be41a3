import { emptyCounts } from "../../documents/fhir/counts.ts";
import { objectOf } from "../../documents/fhir/elements.ts";
import { type Piece, piecesOf } from "../../documents/fhir/pieces.ts";
import { type Plan, type Planner, rewritePiece } from "../../documents/fhir/rewrite.ts";
import { enrichResource } from "../../documents/notes/enrich.ts";
import { asBuffer, gzipped } from "../../io/bytes.ts";
import { isNamedGzip } from "../../io/files.ts";
import { InputError } from "../../io/input-error.ts";
import { placeOfLine, splitLines } from "../../io/lines.ts";
import { infoOf } from "../ingest/file-job.ts";
import { addToReport, finishFile, reportOf } from "../ingest/file-report.ts";
import { fileOutboxKey } from "../stack/layout.ts";
import { addToTally, type BackfillTask, numbered } from "./run.ts";
import { countSelected } from "./selection.ts";
import { Superseded, type Turn, unjudged } from "./turn.ts";

const PART_BYTES = 16 * 2 ** 20;
/** 2 GB of input, whose result one function has time to write as one object. */
const PARTS_IN_VOLUME = 128;
/** For each part. In a file that is not FHIR at all, every line fails. */
const MOST_LINES_LISTED = 1000;

const expired = (): InputError => new InputError("The parts of the run's files have expired. Start a new run");
const leaveAlone = (): Plan => ({ patch: {}, counts: emptyCounts(), problems: [] });

/** `notes.ndjson.gz` becomes `notes.2.ndjson.gz`. */
function volumeName(name: string, volume: number): string {
  return name.replace(/(?:\.[^./]+)?(?:\.gz)?$/i, (ending) => `.${volume + 1}${ending}`);
}

function selectedIn(resource: object, turn: Turn): Promise<number> {
  return countSelected(objectOf(resource), turn.run.selection, () => turn.reading());
}

async function cutIntoParts(turn: Turn<BackfillTask<"split">>, pieces: AsyncIterable<Piece>): Promise<void> {
  const { task, runs } = turn;
  let held: Piece[] = [];
  let heldBytes = 0;
  let found = 0;
  const cutPart = async (): Promise<void> => {
    const part = numbered(turn.name, task.parts);
    const [{ name, firstLine }] = held;
    await runs.store.put(runs.scratch + part, Buffer.concat(held.map(({ bytes }) => bytes)));
    await runs.addTask("work", part, { kind: "lines", name, firstLine, offset: 0, results: [], report: reportOf() });
    addToTally(task.counts, "found", found);
    task.offset += heldBytes;
    task.parts++;
    [held, heldBytes, found] = [[], 0, 0];
    await turn.save();
  };
  let toSkip = task.offset;
  for await (const piece of pieces) {
    // Blocks end where the network's chunks do, so the last turn's place may fall inside one.
    if (toSkip >= piece.bytes.length && toSkip > 0) {
      toSkip -= piece.bytes.length;
      continue;
    }
    if (toSkip > 0) {
      const lines = [...splitLines(asBuffer(piece.bytes.subarray(0, toSkip)))].length;
      Object.assign(piece, { bytes: piece.bytes.subarray(toSkip), firstLine: (piece.firstLine ?? 1) + lines });
      toSkip = 0;
    }
    await rewritePiece(piece, async (resource) => {
      found += await selectedIn(resource, turn).catch(unjudged);
      return leaveAlone();
    });
    held.push(piece);
    heldBytes += piece.bytes.length;
    if (heldBytes < PART_BYTES && !turn.isOver) continue;
    await cutPart();
    await turn.checkpoint();
  }
  if (held.length > 0) await cutPart();
}

/** Half a result would pass for a whole one, so a file that cannot be read to its end has none. */
async function giveUp(turn: Turn<BackfillTask<"split">>, cause: string): Promise<void> {
  const { task, runs } = turn;
  for await (const { key } of runs.store.list(runs.folder("work", "open") + turn.name)) await runs.store.delete(key);
  Object.assign(task, { parts: 0, counts: {} });
  turn.fail(task.file.name, cause);
}

/** Counts a file's selected notes, and cuts it at line ends into parts. A JSON or XML document is one part. */
export async function surveyFile(turn: Turn<BackfillTask<"split">>): Promise<void> {
  const { task, runs, services } = turn;
  const { file } = task;
  const object = await (await services.openStore(file.store)).stream(file.key);
  try {
    if (object?.etag !== file.etag) return await giveUp(turn, "the file was replaced or removed during the run");
    await cutIntoParts(turn, piecesOf(object.body, file.name));
  } catch (error) {
    if (!(error instanceof InputError) || error instanceof Superseded) throw error;
    await runs.store.delete(fileOutboxKey(file.name));
    await finishFile(file.name, reportOf([{ severity: "error", message: error.message }]), 0, services);
    return await giveUp(turn, error.message.replace(`${file.name}: `, ""));
  } finally {
    object?.body.destroy();
  }
  const parts = Array.from({ length: task.parts }, (_, index) => numbered(turn.name, index));
  for (let volume = 0; volume === 0 || volume * PARTS_IN_VOLUME < parts.length; volume++) {
    const name = parts.length > PARTS_IN_VOLUME ? volumeName(file.name, volume) : file.name;
    const own = parts.slice(volume * PARTS_IN_VOLUME, (volume + 1) * PARTS_IN_VOLUME);
    await runs.addTask("join", numbered(turn.name, volume), { kind: "join", file, name, parts: own });
  }
}

/** Enriches the selected resources of a part. Any other line, and one that fails, passes through as it is. */
export async function workOnLines(turn: Turn<BackfillTask<"lines">>): Promise<void> {
  const { task, runs } = turn;
  const part = await runs.store.get(runs.scratch + turn.name);
  if (!part) throw expired();
  const options = await turn.reading();
  const planner: Planner = async (resource) =>
    (await selectedIn(resource, turn)) > 0 ? enrichResource(resource, options) : leaveAlone();
  const output: Uint8Array[] = [];
  turn.beforeSave = async (): Promise<void> => {
    if (output.length === 0) return;
    const key = runs.scratch + numbered(turn.name, task.results.length);
    const bytes = Buffer.concat(output.splice(0));
    // Gzip streams that are put end to end are one gzip file.
    await runs.store.put(key, isNamedGzip(task.name) ? gzipped([bytes]) : bytes);
    task.results.push(key);
  };
  const left = asBuffer(part.bytes.subarray(task.offset));
  for (const bytes of task.firstLine === undefined && left.length > 0 ? [left] : splitLines(left)) {
    await turn.checkpoint();
    const { name, firstLine } = task;
    const place = firstLine === undefined ? name : placeOfLine(name, firstLine);
    const result = await turn.attempt(place, () => rewritePiece({ name, bytes, firstLine }, planner));
    output.push(result?.bytes ?? bytes);
    const { notes, changed } = result?.counts ?? emptyCounts();
    addToTally(task.counts, "outbox", changed);
    addToTally(task.counts, "unchanged", notes - changed);
    const found = reportOf(
      result?.problems ?? [{ severity: "error", message: `${place}: ${task.failures.at(-1)?.cause}` }],
    );
    addToReport(task.report, found);
    const error = result?.problems.find(({ severity }) => severity === "error");
    if (error && task.report.errors <= MOST_LINES_LISTED) turn.fail(place, error.message.replace(`${place}: `, ""));
    task.offset += bytes.length;
    if (firstLine !== undefined) task.firstLine = firstLine + 1;
  }
  const unlisted = task.report.errors - MOST_LINES_LISTED;
  if (unlisted > 0) turn.fail(task.name, `${unlisted} more lines failed before line ${task.firstLine}`);
}

/** Writes the results of a file's parts to the outbox as one object, with the report that the worker would write. */
export async function joinParts(turn: Turn<BackfillTask<"join">>): Promise<void> {
  const { task, runs, services } = turn;
  const { file, name } = task;
  const { store } = runs;
  const current = await infoOf(await services.openStore(file.store), file.key);
  if (current && current.etag !== file.etag) {
    turn.fail(name, "the file was replaced during the run");
    return;
  }
  const report = reportOf();
  let notes = 0;
  const results = async function* (): AsyncGenerator<Uint8Array> {
    for (const part of task.parts) {
      const done = await runs.task<BackfillTask<"lines">>("work", "done", part);
      if (!done) throw expired();
      addToReport(report, done.report);
      notes += (done.counts.outbox ?? 0) + (done.counts.unchanged ?? 0);
      for (const key of done.results) {
        const result = await store.stream(key);
        if (!result) throw expired();
        yield* result.body;
      }
    }
  };
  await store.put(fileOutboxKey(name), results());
  await finishFile(name, report, notes, services);
}
