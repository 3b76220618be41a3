// The SQL on FHIR views that give the rows of `annotate --csv` from stored extensions. A view takes one resource type.
// https://sql-on-fhir.org/ig/StructureDefinition-ViewDefinition.html
import { COMPANION_SYSTEM } from "../lib/documents/fhir/companion.ts";
import { ABBREVIATION_URL } from "../lib/documents/fhir/extensions.ts";
import { NOTE_TYPES } from "../lib/documents/fhir/notes.ts";
import { CODE_SYSTEMS } from "../lib/language/concepts/term.ts";

type NoteType = (typeof NOTE_TYPES)[number];

const column = (name: string, path: string, type = "string"): object => ({ name, path, type });
const part = (url: string): string => `extension.where(url = '${url}')`;
const value = (url: string, type: string): string => `${part(url)}.value.ofType(${type})`;
const firstOf = (...paths: string[]): string => `(${paths.join(" | ")}).first()`;
const inWords = (concept: string): string[] => [`${concept}.text`, `${concept}.coding.display`];
const named = (reference: string): string =>
  firstOf(`${reference}.reference`, `${reference}.identifier.select(system + '|' + value)`);
/** An uncertain mention has its best guess as its first candidate. */
const ofSense = (url: string, type: string): string =>
  firstOf(value(url, type), `${part("candidate")}.first().${value(url, type)}`);

const COMPANION = `identifier.where(system = '${COMPANION_SYSTEM}')`;
const NOTES: Record<NoteType, { ids?: string[]; encounter: string; dates: string[]; types: string[] }> = {
  DocumentReference: {
    // A companion's rows are its note's. Its own type says nothing of the note.
    ids: [`${COMPANION}.value`],
    encounter: "context.encounter.first()",
    dates: ["date", "context.period.start"],
    types: inWords(`where(${COMPANION}.empty()).type`),
  },
  Composition: { encounter: "encounter", dates: ["date"], types: [...inWords("type"), "title"] },
  DiagnosticReport: {
    encounter: "encounter",
    dates: ["effective.ofType(dateTime)", "effective.ofType(Period).start", "issued"],
    types: inWords("code"),
  },
};

const MENTION = {
  forEach: part(ABBREVIATION_URL),
  column: [
    column("text", value("text", "string")),
    column("status", value("status", "code"), "code"),
    column("expansion", ofSense("expansion", "string")),
    column("cui", `${ofSense("concept", "Coding")}.code`, "code"),
    column("confidence", value("confidence", "decimal"), "decimal"),
    column("error_prone", value("errorProne", "boolean"), "boolean"),
    column("path", value("path", "string")),
    column("basis", `${value("confidence", "decimal")}.where($this = 1).select('correction')`, "code"),
    ...Object.entries(CODE_SYSTEMS).map(([name, system]) =>
      column(name, `${value("code", "Coding")}.where(system = '${system}').code`, "code"),
    ),
  ],
  select: [
    {
      forEach: part("span"),
      column: [
        column("start", value("offset", "integer"), "integer"),
        column("end", `${value("offset", "integer")} + ${value("length", "integer")}`, "integer"),
      ],
    },
  ],
};

function viewOf(type: NoteType): [path: string, view: object] {
  const { ids = [], encounter, dates, types } = NOTES[type];
  const id = `${type.replace(/\B[A-Z]/, "-$&").toLowerCase()}-mentions`;
  const note = [
    column("id", firstOf(...ids, `('${type}/' + id)`)),
    column("patient", named("subject")),
    column("encounter", named(encounter)),
    column("date", firstOf(...dates), "dateTime"),
    column("note_type", firstOf(...types)),
  ];
  const view = {
    resourceType: "ViewDefinition",
    url: `https://fhir.longhand.dev/ViewDefinition/${id}`,
    name: id.replaceAll("-", "_"),
    status: "active",
    description: "One row for each mention. A code says what the letters mean, never that the patient has it.",
    resource: type,
    fhirVersion: ["4.0.1"],
    select: [{ column: note }, MENTION],
  };
  return [`infra/fhir/ViewDefinition-${id}.json`, view];
}

export const viewFiles = (): Record<string, object> => Object.fromEntries(NOTE_TYPES.map(viewOf));
