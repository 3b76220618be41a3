import type { Command } from "commander";
import { CONCEPT_SYSTEM } from "../documents/fhir/tags.ts";
import { type FoundConcept, searchConcepts } from "../language/concepts/search.ts";
import { CODE_COLUMNS, type CodeColumn, codeIn, isTagged } from "../language/concepts/term.ts";
import { loadModel } from "../language/model/load.ts";
import { withExamples, withModelOption } from "./options.ts";
import { EXIT, printMessage } from "./terminal/exit.ts";
import { colours, formatTable, print, printable } from "./terminal/output.ts";

const MOST_SHOWN = 20;
const SYSTEM_NAMES: Record<CodeColumn, string> = {
  snomed: "SNOMED CT",
  rxnorm: "RxNorm",
  loinc: "LOINC",
  ucum: "UCUM",
};

function queryFor({ cui, kind }: FoundConcept): string | undefined {
  return cui && isTagged(kind) ? `DocumentReference?_tag=${CONCEPT_SYSTEM}|${cui}` : undefined;
}

function describe(concept: FoundConcept): string {
  const { wording, kind, cui, codes, shortForms } = concept;
  const coded = CODE_COLUMNS.flatMap((column) => {
    const found = codeIn(codes, column);
    return found ? [[SYSTEM_NAMES[column], `${found.code}  ${found.display}`]] : [];
  });
  const rows = [
    ["kind", kind],
    ["CUI", cui ?? "none"],
    ...coded,
    ["short forms", shortForms.join(", ") || "none"],
    ["query", queryFor(concept) ?? "none: only conditions, drugs, procedures and tests with a CUI are tagged"],
  ];
  return `${colours.bold(printable(wording))}\n${formatTable(rows.map((row) => ["", ...row]))}`;
}

function jsonLine(concept: FoundConcept): string {
  const { wording, ...rest } = concept;
  return `${JSON.stringify({ name: wording, ...rest, query: queryFor(concept) })}\n`;
}

async function concepts(words: string[], { model, json }: { model?: string; json?: true }): Promise<void> {
  const found = searchConcepts(await loadModel(model), words.join(" "));
  await print(json ? found.map(jsonLine).join("") : found.slice(0, MOST_SHOWN).map(describe).join("\n"));
  if (!json && found.length > MOST_SHOWN) printMessage(`${found.length - MOST_SHOWN} more: add a word, or use --json`);
  if (found.length > 0) return;
  printMessage("no concept of the lexicon has these words");
  process.exitCode = EXIT.refused;
}

export function define(command: Command): void {
  withModelOption(command)
    .description("look up a concept's CUI, codes and short forms, and the query that finds its notes")
    .argument("<words...>", "a name or a part of one, a short form, a CUI or a code")
    .option("--json", "write one line for each concept")
    .action(concepts);
  withExamples(command, ["longhand concepts heart failure", "longhand concepts HTN --json"]);
}
