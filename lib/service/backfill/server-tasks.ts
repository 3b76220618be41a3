import { isOwnResource } from "../../documents/fhir/companion.ts";
import type { FhirObject } from "../../documents/fhir/elements.ts";
import { readJson } from "../../io/stores/object-store.ts";
import { type NoteResult, syncNote } from "../ingest/note-job.ts";
import { SearchRefused } from "../server/search-page.ts";
import { noteOutboxKey } from "../stack/layout.ts";
import { isAboutAnother } from "./patients.ts";
import { addToTally, type BackfillTask, numbered, type Tallied } from "./run.ts";
import { type Cursor, cursorAt, nextPage, type Search, unsorted } from "./search.ts";
import { countSelected } from "./selection.ts";
import { needsStrip, stripNote } from "./strip-note.ts";
import { type Turn, unjudged } from "./turn.ts";

const NOTES_IN_PART = 500;
/** After so many patients in a row, it is the type that the server refuses. */
const MOST_REFUSALS = 10;

const OUTCOMES: Record<NoteResult, Tallied> = {
  NotesWritten: "written",
  NotesToOutbox: "outbox",
  WritesNotKept: "notKept",
  NotesUnchanged: "unchanged",
  NotesRemoved: "gone",
  NotesNotFound: "gone",
};

async function isSelected(resource: FhirObject, reference: string, turn: Turn): Promise<boolean> {
  const { run } = turn;
  if (run.action === "strip") return needsStrip(resource);
  if (isOwnResource(resource)) return false;
  const copy = (): Promise<object | undefined> => readJson(turn.runs.store, noteOutboxKey(reference));
  return (await countSelected(resource, run.selection, () => turn.reading(), copy).catch(unjudged)) > 0;
}

/** The task's next page, and the place after it. A refusal is listed as a failure, and ends that search. */
async function readOn(
  turn: Turn<BackfillTask<"search">>,
  cursor: Cursor,
): Promise<{ resources: FhirObject[]; next?: Cursor; isRefused?: true }> {
  const { search: whole, within } = turn.task;
  const patient = within?.patients[0];
  const search: Search = patient === undefined ? whole : { ...whole, filters: [["patient", patient]] };
  const server = await turn.services.server();
  try {
    const page = await turn.retrying(() => nextPage(server, search, cursor));
    if (patient === undefined || !page.resources.some((note) => isAboutAnother(note, patient))) return page;
    throw new SearchRefused(search.type, "a match is not about this patient");
  } catch (error) {
    if (!(error instanceof SearchRefused)) throw error;
    turn.fail(patient === undefined ? search.type : `${search.type} of Patient/${patient}`, error.message);
    return { resources: [], isRefused: true };
  }
}

/** Moves on to the task's next patient, if it has one. */
function nextPatient(turn: Turn<BackfillTask<"search">>, wasRefused: boolean): Cursor | undefined {
  const { within, search } = turn.task;
  if (!within) return undefined;
  within.patients.shift();
  within.refusals = wasRefused ? within.refusals + 1 : 0;
  const left = within.patients.length;
  if (left === 0) return undefined;
  if (within.refusals < MOST_REFUSALS) return unsorted(cursorAt(0));
  turn.fail(`${search.type} of ${left} more patients`, `${MOST_REFUSALS} searches in a row were refused`);
  return undefined;
}

/** Lists one type's selected notes in parts. Nothing is written meanwhile, so the run cannot disturb its own paging. */
export async function surveyServer(turn: Turn<BackfillTask<"search">>): Promise<void> {
  const { task, runs, name } = turn;
  const cutPart = async (): Promise<void> => {
    const references = task.held.slice(0, NOTES_IN_PART);
    await runs.addTask("work", numbered(name, task.parts), { kind: "notes", references });
    task.held.splice(0, references.length);
    task.parts++;
    await turn.save();
  };
  for (let { cursor } = task; cursor; cursor = task.cursor) {
    await turn.checkpoint();
    await turn.pace();
    const page = await readOn(turn, cursor);
    const selected: string[] = [];
    for (const resource of page.resources) {
      const reference = `${task.search.type}/${resource.id}`;
      if (await isSelected(resource, reference, turn)) selected.push(reference);
    }
    task.held.push(...selected);
    addToTally(task.counts, "found", selected.length);
    task.cursor = page.next ?? nextPatient(turn, page.isRefused === true);
    while (task.held.length >= NOTES_IN_PART) await cutPart();
  }
  while (task.held.length > 0) await cutPart();
}

/** Does for each note of a part what the worker does for a live one. */
export async function workOnNotes(turn: Turn<BackfillTask<"notes">>): Promise<void> {
  const { task, run, services } = turn;
  for (; task.references.length > 0; task.references.shift()) {
    await turn.checkpoint();
    await turn.pace();
    const [reference] = task.references;
    const outcome = await turn.attempt(reference, async () => {
      if (run.action === "strip") return stripNote(reference, services);
      const { result, cause } = await syncNote({ reference }, services);
      if (cause !== undefined) task.whyNotKept ??= cause;
      return OUTCOMES[result];
    });
    if (outcome) addToTally(task.counts, outcome);
  }
}
