// What a report shows of a batch, as plain data that threads can pass on. Every part is capped, so memory stays flat.
import type { Problem } from "../../documents/fhir/counts.ts";
import type { NotRead } from "../../documents/narrative/outcome.ts";
import type { NoteFinding } from "../../documents/notes/enrich.ts";
import { wordsAround } from "../../language/text/words-around.ts";

export interface FormTally {
  status: "uncertain" | "unknown";
  text: string;
  count: number;
  /** The best guess and the words around it, at its first mention. */
  guess?: string;
  before: string;
  after: string;
}

export interface Findings {
  modelVersion?: string;
  forms: Map<string, FormTally>;
  /** The first notes of the batch. */
  notes: NoteFinding[];
  /** How much more of their text may be shown. */
  room: number;
  /** The first places of each cause. */
  notRead: Map<NotRead, string[]>;
  errors: string[];
  errorCount: number;
  /** What was left out of each folder, and why. */
  skippedFiles: string[];
}

const MOST_NOTES = 200;
const MOST_CHARACTERS = 2_000_000;
const MOST_FORMS = 100_000;
const MOST_PLACES = 5;
const MOST_ERRORS = 50;
const CONTEXT_REACH = 40;

export function emptyFindings(modelVersion?: string): Findings {
  const notRead = new Map();
  return {
    modelVersion,
    forms: new Map(),
    notes: [],
    room: MOST_CHARACTERS,
    notRead,
    errors: [],
    errorCount: 0,
    skippedFiles: [],
  };
}

function keepNote(findings: Findings, note: NoteFinding): void {
  if (findings.notes.length === MOST_NOTES) return;
  const length = note.narratives.flatMap(({ passages }) => passages).reduce((sum, { text }) => sum + text.length, 0);
  if (length === 0 || length > findings.room) return;
  findings.notes.push(note);
  findings.room -= length;
}

function keepPlaces({ notRead }: Findings, outcome: NotRead, places: readonly string[]): void {
  notRead.set(outcome, [...(notRead.get(outcome) ?? []), ...places].slice(0, MOST_PLACES));
}

export function addNote(findings: Findings, note: NoteFinding): void {
  keepNote(findings, note);
  for (const { path, outcome, passages } of note.narratives) {
    if (outcome !== "read") keepPlaces(findings, outcome, [`${note.label}, ${path.slice(path.indexOf(".") + 1)}`]);
    for (const passage of passages) {
      for (const { status, text, start, end, expansion: guess } of passage.mentions) {
        if (status === "resolved") continue;
        const tally = findings.forms.get(`${status} ${text}`);
        if (tally) tally.count++;
        else {
          const [before, after] = wordsAround(passage.text, { start, end }, CONTEXT_REACH);
          findings.forms.set(`${status} ${text}`, { status, text, count: 1, guess, before, after });
        }
      }
    }
  }
}

export function commonest(forms: Iterable<FormTally>, count: number): FormTally[] {
  return [...forms].sort((a, b) => b.count - a.count).slice(0, count);
}

export function addFindings(total: Findings, more: Findings): void {
  total.modelVersion ??= more.modelVersion;
  for (const note of more.notes) keepNote(total, note);
  for (const [outcome, places] of more.notRead) keepPlaces(total, outcome, places);
  for (const [key, tally] of more.forms) {
    const known = total.forms.get(key);
    if (known) known.count += tally.count;
    // A slice of a string keeps the whole note in memory; a copy does not.
    else total.forms.set(...structuredClone<[string, FormTally]>([key, tally]));
  }
  if (total.forms.size <= MOST_FORMS) return;
  const kept = new Set(commonest(total.forms.values(), MOST_FORMS / 2));
  total.forms = new Map([...total.forms].filter(([, tally]) => kept.has(tally)));
}

export function addProblems(findings: Findings, problems: readonly Problem[]): void {
  for (const { severity, message } of problems) {
    if (severity === "error" && ++findings.errorCount <= MOST_ERRORS) findings.errors.push(message);
  }
}
