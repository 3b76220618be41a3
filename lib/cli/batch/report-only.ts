// `enrich --report` also shows the notes of files that are no FHIR, although these have no result.
import { FHIR_EXTENSIONS } from "../../documents/fhir/pieces.ts";
import { formatOfFile } from "../../documents/notes/note-format.ts";
import { openBytes } from "../../io/bytes.ts";
import { extensionOf, type InputFile } from "../../io/files.ts";

/** What `enrich` would pass over or refuse without a report. `named` are the paths on the command line. */
async function isReportOnly({ path, size }: InputFile, named: readonly string[]): Promise<boolean> {
  const extension = extensionOf(path);
  const isNamedFhir = (FHIR_EXTENSIONS as readonly string[]).includes(extension);
  if (!isNamedFhir && named.length > 0 && !named.includes(path)) return true;
  // A pipe has no size, and cannot be read twice.
  if (size === 0 || (isNamedFhir && extension !== ".xml")) return false;
  // Enriching it will say what is wrong.
  const format = await formatOfFile(openBytes(path), path).catch(() => undefined);
  return format !== undefined && !(isNamedFhir && format === "plain");
}

export async function reportOnlyFiles(files: readonly InputFile[], named: readonly string[]): Promise<InputFile[]> {
  const found: InputFile[] = [];
  for (const file of files) if (await isReportOnly(file, named)) found.push(file);
  return found;
}
