import type { FileView, Mark, SenseChoice } from "../api/views.ts";
import { byId, count, element, fill, isShortcut } from "./dom.ts";
import { showFhirOutput } from "./fhir-output.ts";
import { showMention } from "./inspector.ts";
import { attempt, say } from "./messages.ts";
import { listMissed } from "./missed.ts";
import { drawPart, isSameSpot, type Spot, selectedSpot, showEvidence, showSelected, spotOfMark } from "./note-text.ts";
import { cutIntoParts, type Slice } from "./parts.ts";
import { chooseByKey } from "./sense-picker.ts";
import { call } from "./server.ts";

const MOST_PROBLEMS = 100;
const inspector = byId("inspector");
const partField = byId<HTMLInputElement>("part");

let file: FileView;
let parts: Slice[][] = [];
let part = 0;
let selected: Spot | undefined;
/** Settles when the details shown are those of the selected spot. */
let inspected: Promise<void> = Promise.resolve();

const view = (): string => byId("views").querySelector<HTMLInputElement>(":checked")?.value ?? "marked";
const isDoubt = ({ status }: Mark): boolean => status === "uncertain" || status === "unknown";

function drawSummary(): void {
  const counts = { resolved: 0, uncertain: 0, unknown: 0, corrected: 0 };
  for (const { marks } of file.passages)
    for (const { status } of marks) counts[status === "word" ? "corrected" : status]++;
  const entries = Object.entries(counts).map(([status, number]) =>
    element(
      "li",
      {},
      element("strong", {}, count(number)),
      " ",
      element("span", { className: `mark ${status}` }, status),
    ),
  );
  fill(byId("legend"), ...entries);
  const problems = byId<HTMLDetailsElement>("problems");
  Object.assign(problems, { hidden: file.problems.length === 0, open: file.passages.length === 0 });
  fill(
    problems,
    element("summary", {}, `${count(file.problems.length)} not read`),
    element("ul", {}, ...file.problems.slice(0, MOST_PROBLEMS).map((problem) => element("li", {}, problem))),
  );
  byId("file-name").textContent = file.name;
  byId("model").textContent = file.model;
}

function draw(): void {
  byId("fhir").hidden = view() !== "fhir";
  byId("columns").hidden = view() === "fhir";
  if (view() === "fhir") void attempt(() => showFhirOutput(file));
  drawPart(file.passages, parts[part], view() === "reading");
  byId("pager").hidden = parts.length === 1;
  byId("part-count").textContent = count(parts.length);
  Object.assign(partField, { value: `${part + 1}`, max: `${parts.length}` });
  drawMissed();
}

function drawMissed(): void {
  listMissed(file.passages, parts[part], async (spot) => {
    select(spot);
    await enterInspector();
  });
}

function take(fresh: FileView): void {
  file = fresh;
  parts = cutIntoParts(file.passages);
  part = Math.min(part, parts.length - 1);
  drawSummary();
  draw();
}

/** Selects a spot, or none, and returns the element that stands for it. */
function select(spot: Spot | undefined): HTMLElement {
  selected = spot;
  const holder = spot
    ? parts.findIndex((slices) => slices.some(({ passage, to }) => passage === spot.passage && spot.start < to))
    : part;
  if (holder !== part) {
    part = holder;
    draw();
  }
  const mark = showSelected(spot);
  // Until its details arrive, the last mention's senses must not be chosen for this one.
  inspector.inert = true;
  if (spot) inspected = attempt(() => inspect(spot));
  else showInspector(false);
  return mark;
}

function showInspector(isShown: boolean): void {
  Object.assign(inspector, { hidden: !isShown, inert: !isShown });
  byId("help").hidden = isShown;
}

async function inspect(spot: Spot): Promise<void> {
  const place = { file: file.id, ...spot };
  const mention = await call("mention", place);
  if (selected !== spot) return;
  const correct = (choice?: SenseChoice): Promise<void> =>
    attempt(async () => {
      const fresh = await call("correct", { ...place, choice });
      if (fresh.id !== file.id) return;
      take(fresh);
      say(choice ? `Correction saved for ${mention.text}` : `Correction undone for ${mention.text}`);
      goTo(selected);
    });
  showMention(mention, { correct, next: () => step(1, isDoubt), close: deselect });
  showEvidence(file.passages[spot.passage].text, spot, mention.evidence);
  showInspector(true);
}

function goTo(spot: Spot | undefined): void {
  const mark = select(spot);
  mark.focus({ preventScroll: true });
  if (mark.matches(".mark")) mark.scrollIntoView({ block: "nearest" });
}

function deselect(): void {
  const mark = showSelected(selected);
  select(undefined);
  mark.focus({ preventScroll: true });
}

async function enterInspector(): Promise<void> {
  await inspected;
  inspector.querySelector<HTMLElement>(".picker :is(button, input)")?.focus();
}

/** Moves to the next or previous mention that is wanted, round the end of the file if need be. */
function step(direction: 1 | -1, isWanted: (mark: Mark) => boolean): void {
  const [top] = parts[part];
  const from = selected ?? { passage: top?.passage ?? 0, start: (top?.from ?? 0) - 0.5 };
  const spots = file.passages.flatMap(({ marks }, passage) =>
    marks.filter(isWanted).map(({ start, end }) => ({ passage, start, end })),
  );
  if (direction < 0) spots.reverse();
  const next =
    spots.find(({ passage, start }) => direction * (passage - from.passage || start - from.start) > 0) ?? spots[0];
  if (next) goTo(next);
  else say("Nothing is left to check");
}

function turnTo(wanted: number): void {
  part = Math.max(0, Math.min(parts.length - 1, Math.trunc(wanted)));
  draw();
  select(undefined);
  byId("workspace").scrollIntoView();
}

async function onKey(event: KeyboardEvent): Promise<void> {
  const { key } = event;
  const focused = spotOfMark(event.target);
  if (key === "Escape") return inspector.contains(event.target as Node) ? showSelected(selected).focus() : deselect();
  if (!isShortcut(event) || view() === "fhir") return;
  if (/^[np]$/i.test(key)) return step(/n/i.test(key) ? 1 : -1, isDoubt);
  if (
    byId("note").contains(event.target as Node) &&
    (focused ? /^(ArrowLeft|ArrowRight|Enter| )$/ : /^Arrow[LR]/).test(key)
  ) {
    event.preventDefault();
    if (focused && !(selected && isSameSpot(selected, focused))) select(focused);
    return key.startsWith("Arrow") ? step(key === "ArrowRight" ? 1 : -1, () => true) : enterInspector();
  }
  const meant = selected;
  await inspected;
  if (meant && meant === selected && !inspector.inert) chooseByKey(inspector, key);
}

export function showFile(opened: FileView): void {
  byId("start").hidden = true;
  byId("workspace").hidden = false;
  byId<HTMLInputElement>("missed").value = "";
  part = 0;
  take(opened);
  goTo(undefined);
}

/** Shows the open file, if there is one, as the live model now reads it. */
export async function refreshFile(): Promise<void> {
  if (byId("workspace").hidden) return;
  take(await call("file", { file: file.id }));
  select(selected);
}

export function setUpReview(): void {
  byId("workspace").onkeydown = onKey;
  byId("views").onchange = (): void => {
    draw();
    select(selected);
  };
  byId("note").onclick = ({ target }): void => {
    const spot = selectedSpot(file.passages) ?? spotOfMark(target);
    if (spot) goTo(spot);
  };
  byId("missed").oninput = drawMissed;
  byId("next-doubt").onclick = (): void => step(1, isDoubt);
  byId("previous-doubt").onclick = (): void => step(-1, isDoubt);
  byId("next-part").onclick = (): void => turnTo(part + 1);
  byId("previous-part").onclick = (): void => turnTo(part - 1);
  partField.onchange = (): void => turnTo(Number(partField.value) - 1);
}
