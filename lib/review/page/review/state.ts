// The open file, and all that can be done to it. Every reply is checked against what is open when it arrives.
import { batch, computed, signal } from "@preact/signals";
import type { FileView, Mark, MentionView, SenseChoice } from "../../api/views.ts";
import { attempt, dismissFailure, say, watch } from "../messages.tsx";
import { choiceByKey } from "../sense-picker.tsx";
import { call } from "../server.ts";
import { show, siteChanges } from "../state.ts";
import { cutIntoParts } from "./parts.ts";
import { isSameSpot, type Spot } from "./spots.ts";

/** The browser keeps only the server's name for the file, never its text. */
const OPEN_FILE = "open-file";

export const file = signal<FileView>();
export const parts = computed(() => cutIntoParts(file.value?.passages ?? []));
export const part = signal(0);
export const view = signal<"marked" | "reading" | "fhir">("marked");
export const selected = signal<Spot>();
/** The last details to arrive, which may still be those of the spot that was selected before. */
export const details = signal<{ spot: Spot; mention: MentionView }>();
/** Where the focus is to go when the page has next been drawn. */
export const focusWanted = signal<{ on: "details" } | { on: "note"; spot?: Spot }>();
/** What is in the field for pasting. */
export const draft = signal("");
/** The name of the file that is being opened. */
export const opening = signal<string>();
/** Settles when every correction so far has been saved, or has failed. */
export let saved: Promise<unknown> = Promise.resolve();

let lastOpening = 0;
let unsaved = 0;
let inspected: Promise<MentionView> | undefined;

export const isDoubt = ({ status }: Mark): boolean => status === "uncertain" || status === "unknown";

function take(opened: FileView | undefined): void {
  if (opened) sessionStorage.setItem(OPEN_FILE, opened.id);
  else sessionStorage.removeItem(OPEN_FILE);
  batch(() => {
    file.value = opened;
    part.value = 0;
    goTo(undefined);
  });
}

/** The file that was open goes at once, so that nothing of it can be taken for the new one's. */
export async function open(name: string, read: () => Promise<FileView>): Promise<void> {
  const mine = ++lastOpening;
  take(undefined);
  show("review");
  opening.value = name;
  await attempt(async () => {
    try {
      const opened = await read();
      if (mine === lastOpening) take(opened);
    } catch (error) {
      if (mine === lastOpening) throw error;
    }
  });
  if (mine === lastOpening) opening.value = undefined;
}

export const close = (): void => take(undefined);

/** After a reload, shows the file that was open. */
export async function reopen(): Promise<void> {
  const id = sessionStorage.getItem(OPEN_FILE);
  if (!id) return;
  await watch(async () => {
    sessionStorage.removeItem(OPEN_FILE);
    const opened = await call("file", { file: id });
    if (lastOpening === 0) take(opened);
  });
}

function inspect(): void {
  const [spot, id] = [selected.peek(), file.peek()?.id];
  if (!spot || !id) return;
  const asked = call("mention", { file: id, ...spot });
  inspected = asked;
  void watch(async () => {
    const mention = await asked;
    if (inspected === asked) details.value = { spot, mention };
  });
}

export function select(spot: Spot | undefined): void {
  inspected = undefined;
  batch(() => {
    selected.value = spot;
    if (!spot) details.value = undefined;
    else
      part.value = parts.value.findIndex((slices) =>
        slices.some(({ passage, to }) => passage === spot.passage && spot.start < to),
      );
  });
  inspect();
}

export function goTo(spot: Spot | undefined): void {
  select(spot);
  focusWanted.value = { on: "note", spot };
}

export function deselect(): void {
  focusWanted.value = { on: "note", spot: selected.value };
  select(undefined);
}

export function turnTo(wanted: number): void {
  part.value = Math.max(0, Math.min(parts.value.length - 1, Math.trunc(wanted) || 0));
  select(undefined);
  scrollTo(0, 0);
}

/** Moves to the next or previous mention that is wanted, round the end of the file if need be. */
export function step(direction: 1 | -1, isWanted: (mark: Mark) => boolean): void {
  const [top] = parts.value[part.value];
  const from = selected.value ?? { passage: top?.passage ?? 0, start: (top?.from ?? 0) - 0.5 };
  const spots = (file.value?.passages ?? []).flatMap(({ marks }, passage) =>
    marks.filter(isWanted).map(({ start, end }) => ({ passage, start, end })),
  );
  if (direction < 0) spots.reverse();
  const next =
    spots.find(({ passage, start }) => direction * (passage - from.passage || start - from.start) > 0) ?? spots[0];
  if (next) goTo(next);
  else say("Nothing is left to check");
}

/** Saves take turns in the order that they were asked for, while the reviewer moves on. */
function inTurn(save: () => Promise<void>): Promise<boolean> {
  if (unsaved++ === 0) dismissFailure();
  const before = saved;
  const turn = watch(() => before.then(save)).finally(() => unsaved--);
  saved = turn;
  return turn;
}

async function save({ id, passages }: FileView, spot: Spot, choice: SenseChoice | undefined): Promise<void> {
  const written = passages[spot.passage].text.slice(spot.start, spot.end);
  const changed = await call("correct", { file: id, ...spot, choice }).catch((error: Error) => {
    throw new Error(`The correction of ${written} was not saved. ${error.message}`);
  });
  say(`Correction ${choice ? "saved" : "undone"} for ${written}`);
  if (file.value?.id !== id) return;
  const fresh = new Map(changed.passages.map((passage) => [passage.index, passage]));
  file.value = { ...file.value, passages: file.value.passages.map((passage) => fresh.get(passage.index) ?? passage) };
  if (!isSameSpot(selected.value, spot)) return;
  inspect();
  // A missed abbreviation has only now got its mark, and one that is undone may have lost it.
  if (!document.activeElement?.matches("input")) focusWanted.value = { on: "note", spot };
}

/** Without a choice, it undoes the correction. */
export function correct(opened: FileView, spot: Spot, choice?: SenseChoice): Promise<boolean> {
  focusWanted.value = { on: "note", spot };
  return inTurn(() => save(opened, spot, choice));
}

/** The digit is meant for the spot that is selected now, even if its details are still on their way. */
export function correctByKey(opened: FileView, key: string): void {
  const [spot, asked] = [selected.value, inspected];
  if (!spot || !asked) return;
  void inTurn(async () => {
    const { text, senses, correction } = await asked;
    const choice = choiceByKey(key, senses, correction);
    if (choice) await save(opened, spot, choice);
    else say(`${text} has no sense ${key}, so it was left as it is`);
  });
}

siteChanges.subscribe(() => {
  const id = file.peek()?.id;
  if (!id) return;
  void inTurn(async () => {
    const fresh = await call("file", { file: id });
    if (file.value?.id !== id) return;
    file.value = fresh;
    part.value = Math.min(part.value, parts.value.length - 1);
    select(selected.value);
  });
});

addEventListener("beforeunload", (event) => {
  if (unsaved > 0 || (!file.value && draft.value.trim() !== "")) event.preventDefault();
});
