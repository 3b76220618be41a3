import { accompaniedBy, isOwnResource, withResultOf } from "../../documents/fhir/companion.ts";
import { type FhirObject, objectOf } from "../../documents/fhir/elements.ts";
import { isEnteredInError } from "../../documents/fhir/notes.ts";
import { readJson } from "../../io/stores/object-store.ts";
import { Companion } from "../ingest/companions.ts";
import { type NoteResult, syncNote } from "../ingest/note-job.ts";
import { noteReference } from "../server/notifications.ts";
import { SearchRefused } from "../server/search-page.ts";
import { noteOutboxKey } from "../stack/layout.ts";
import { isAboutAnother } from "./patients.ts";
import { addToTally, type BackfillTask, numbered, type Tallied } from "./run.ts";
import { type Cursor, cursorAt, nextPage, type Search, unsorted } from "./search.ts";
import { countSelected, isNarrowed } from "./selection.ts";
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

/** A note's result, where that is not on the note itself. */
async function resultApart(note: FhirObject, reference: string, turn: Turn): Promise<object | undefined> {
  const { store } = turn.runs;
  const inOutbox = await readJson<object>(store, noteOutboxKey(reference));
  if (inOutbox || !turn.run.target.companions) return inOutbox;
  await turn.pace();
  const companion = await new Companion(reference, await turn.services.server(), store).find(note);
  return companion && withResultOf(note, objectOf(companion.resource));
}

/** No search shows a deleted note, so a companion that has outlived its note is the only trace of a missed delete. */
async function lostNoteOf(companion: FhirObject, turn: Turn): Promise<string | undefined> {
  const note = noteReference(accompaniedBy(companion));
  const { target, selection } = turn.run;
  if (!note || !target.companions || isNarrowed(selection) || isEnteredInError(companion)) return undefined;
  await turn.pace();
  const server = await turn.services.server();
  const isGone = await server.read(note).then((stored) => typeof stored === "string", unjudged);
  return isGone ? note : undefined;
}

/** The reference to work on for a match, if there is any work. */
async function selectedFor(resource: FhirObject, turn: Turn): Promise<string | undefined> {
  const { run } = turn;
  const reference = `${resource.resourceType}/${resource.id}`;
  if (run.action === "strip") return needsStrip(resource) ? reference : undefined;
  if (isOwnResource(resource)) return lostNoteOf(resource, turn);
  const copy = (): Promise<object | undefined> => resultApart(resource, reference, turn);
  const count = await countSelected(resource, run.selection, () => turn.reading(), copy).catch(unjudged);
  return count > 0 ? reference : undefined;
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
      const reference = await selectedFor(resource, turn);
      if (reference) selected.push(reference);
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
