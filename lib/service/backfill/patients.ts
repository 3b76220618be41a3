// Patients as a backfill's source, for a server that searches only within one patient.
import { type FhirObject, listOf, objectOf, stringOf } from "../../documents/fhir/elements.ts";
import { InputError } from "../../io/input-error.ts";
import { inFigures } from "../../io/limits.ts";
import type { FhirClient } from "../server/client.ts";

/** Their ids fit in one request to the stack's function. */
const MOST_PATIENTS = 80_000;
const ID = /^[\w.-]{1,128}$/;

/** The id in `Patient/ID`, relative or absolute. */
function patientIdIn(reference: unknown): string | undefined {
  return /(?:^|\/)Patient\/([\w.-]{1,128})(?:\/_history\/[^/]+)?$/i.exec(stringOf(reference) ?? "")?.[1];
}

function idOf(cell: string): string | undefined {
  return ID.test(cell) ? cell : patientIdIn(cell);
}

/** Whether a match names some other patient, as it will on a server that ignores the parameter. */
export function isAboutAnother({ subject }: FhirObject, patient: string): boolean {
  return !listOf(subject).some(({ reference }) => patientIdIn(reference) === patient);
}

function distinct(ids: string[], place: string): string[] {
  const patients = [...new Set(ids)];
  if (patients.length === 0) throw new InputError(`${place}: names no patient`);
  if (patients.length <= MOST_PATIENTS) return patients;
  throw new InputError(`${place}: more than ${inFigures(MOST_PATIENTS)} patients. Split the list`);
}

/** Reads one id a line, or the `patient` or `id` column of a table. */
export async function parsePatients(text: string, name: string): Promise<string[]> {
  const { parse } = await import("csv-parse/sync");
  const options = { delimiter: [",", ";", "\t"], relax_column_count: true, relax_quotes: true, bom: true };
  let rows: string[][];
  try {
    rows = parse(text.replace(/\r\n?/g, "\n"), options).map((row) => row.map((cell) => cell.trim()));
  } catch {
    throw new InputError(`${name}: a quotation mark is not closed`);
  }
  const columnIn = (row: string[]): number => {
    const patient = row.findIndex((cell) => /^(?:patient|subject)(?:[ _-]?(?:fhir[ _-]?)?id)?$/i.test(cell));
    return patient >= 0 ? patient : row.findIndex((cell) => /^(?:fhir[ _-]?)?id$/i.test(cell));
  };
  const header = rows.findIndex((row) => columnIn(row) >= 0);
  const ids = rows.flatMap((row, index) => {
    const cells = header < 0 ? row.filter(Boolean) : [row[columnIn(rows[header])]].filter(Boolean);
    // A spreadsheet may end in a row of sums.
    if (index <= header || cells.length === 0 || /^(?:grand )?totals?$/i.test(cells[0])) return [];
    const place = `${name}, row ${index + 1}`;
    if (cells.length > 1) throw new InputError(`${place}: has several columns. Head the patients' column "patient"`);
    const id = idOf(cells[0]);
    if (id === undefined) throw new InputError(`${place}: not a Patient's id. Write ID or Patient/ID`);
    return [id];
  });
  return distinct(ids, name);
}

/** The patients who are active members of a Group on the server. */
export async function membersOf(group: string, server: FhirClient): Promise<string[]> {
  const id = group.replace(/^Group\//, "");
  if (!ID.test(id) || /^\.+$/.test(id)) throw new InputError("A Group is named as ID or Group/ID");
  const reference = `Group/${id}`;
  const stored = await server.read(reference);
  if (typeof stored === "string") throw new InputError(`The server has no ${reference}`);
  const members = listOf(objectOf(stored.resource).member).filter(({ inactive }) => inactive !== true);
  const ids = members.flatMap(({ entity }) => patientIdIn(objectOf(entity).reference) ?? []);
  if (ids.length < members.length) throw new InputError(`${reference}: a member is not a reference to a Patient`);
  return distinct(ids, reference);
}
