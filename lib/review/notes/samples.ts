import { dirname } from "node:path";
import { FHIR_EXTENSIONS } from "../../documents/fhir/pieces.ts";
import { type InputFile, listFiles } from "../../io/files.ts";
import { packageFile } from "../../io/package-root.ts";

/** The sample FHIR files that ship with the package. */
export function sampleFiles(): InputFile[] {
  return listFiles([packageFile("samples")], FHIR_EXTENSIONS).filter(
    ({ relativePath }) => dirname(relativePath) === ".",
  );
}
