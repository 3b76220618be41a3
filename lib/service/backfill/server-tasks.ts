import type { FhirObject } from "../../documents/fhir/elements.ts";
import { stripResource } from "../../documents/fhir/strip.ts";
import { readJson } from "../../io/stores/object-store.ts";
import { type NoteResult, syncNote } from "../ingest/note-job.ts";
import { noteOutboxKey } from "../stack/layout.ts";
import { addToTally, type BackfillTask, numbered, type Tallied } from "./run.ts";
import { nextPage, SearchRefused } from "./search.ts";
import { countSelected } from "./selection.ts";
import { stripNote } from "./strip-note.ts";
import { type Turn, unjudged } from "./turn.ts";

const NOTES_IN_PART = 500;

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
  if (run.action === "strip") return stripResource(resource).changed;
  const copy = (): Promise<object | undefined> => readJson(turn.runs.store, noteOutboxKey(reference));
  return (await countSelected(resource, run.selection, () => turn.reading(), copy).catch(unjudged)) > 0;
}

/** Lists one type's selected notes in parts. Nothing is written meanwhile, so the run cannot disturb its own paging. */
export async function surveyServer(turn: Turn<BackfillTask<"search">>): Promise<void> {
  const { task, runs, name } = turn;
  const server = await turn.services.server();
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
    const place = cursor;
    const page = await turn
      .retrying(() => nextPage(server, task.search, place))
      .catch((error: unknown) => {
        if (!(error instanceof SearchRefused)) throw error;
        turn.fail(task.search.type, error.message);
      });
    const selected: string[] = [];
    for (const resource of page?.resources ?? []) {
      const reference = `${task.search.type}/${resource.id}`;
      if (await isSelected(resource, reference, turn)) selected.push(reference);
    }
    task.held.push(...selected);
    addToTally(task.counts, "found", selected.length);
    task.cursor = page?.next;
    while (task.held.length >= NOTES_IN_PART) await cutPart();
  }
  while (task.held.length > 0) await cutPart();
}

/** Does for each note of a part what the worker does for a live one. */
export async function workOnNotes(turn: Turn<BackfillTask<"notes">>): Promise<void> {
  const { task, run, services } = turn;
  const server = await services.server();
  for (; task.references.length > 0; task.references.shift()) {
    await turn.checkpoint();
    await turn.pace();
    const [reference] = task.references;
    const outcome = await turn.attempt(reference, async () =>
      run.action === "strip" ? stripNote(server, reference) : OUTCOMES[await syncNote({ reference }, services)],
    );
    if (outcome) addToTally(task.counts, outcome);
  }
}
