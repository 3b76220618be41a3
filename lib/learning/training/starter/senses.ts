// Gives a model the kinds, CUIs and codes of senses.tsv, and the names by which notes are tagged.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { InputError } from "../../../io/input-error.ts";
import { type Name, Names, nameWords } from "../../../language/concepts/names.ts";
import {
  CODE_COLUMNS,
  type Code,
  isTagged,
  KINDS,
  type Kind,
  parseCodes,
  type Term,
} from "../../../language/concepts/term.ts";
import { packTerminology } from "../../../language/concepts/terminology.ts";
import { conceptOf, withConcepts, withoutConcepts } from "../../../language/lexicon/concepts.ts";
import type { LexiconEntry } from "../../../language/lexicon/lexicon.ts";
import { findSense } from "../../../language/lexicon/same-sense.ts";
import { wordingKey } from "../../../language/lexicon/wording.ts";
import type { Draft } from "../../../language/model/draft.ts";
import { readDataTable } from "../../../language/text/data-table.ts";

const NO_CUI = "-";
/** A shorter stem is shared by unrelated words: that of "emesis" is "em". */
const SHORTEST_SYNONYM = 4;

export interface SenseTables {
  /** The rows of senses.tsv. A `cui` replaces the lexicon's, and NO_CUI removes it. */
  senses: Term[];
  /** The rows of concept-names.tsv: names, and the wordings of all that each of them names. */
  conceptNames: { names: string[]; means: string[] }[];
}

/** The other wordings that a model is built from. */
interface Wordings {
  lexicon: readonly Pick<LexiconEntry, "expansion" | "phrases">[];
  concepts: readonly { expansion: string; cui: string }[];
}

export async function readSenseTables(folder: string): Promise<SenseTables> {
  const read = (name: string): Promise<string> => readFile(join(folder, name), "utf8");
  const senses = readDataTable(await read("senses.tsv"), ["expansion", "kind", "cui", ...CODE_COLUMNS]).map((row) => {
    const kind = KINDS.find((known) => known === row.kind);
    if (!kind) throw new InputError(`senses.tsv: the kind of "${row.expansion}" is none of ${KINDS.join(", ")}`);
    const codes = parseCodes(CODE_COLUMNS.map((column) => row[column]));
    return { wording: row.expansion, kind, cui: row.cui || undefined, codes };
  });
  const listOf = (cell: string): string[] => cell.split("; ").filter(Boolean);
  const rows = readDataTable(await read("concept-names.tsv"), ["names", "means"]);
  return { senses, conceptNames: rows.map(({ names, means }) => ({ names: listOf(names), means: listOf(means) })) };
}

/** Sets the senses' CUIs. Returns the rows, each with the CUI that its senses now have. */
function applyCuis(draft: Draft, rows: readonly Term[]): Term[] {
  const byWording = Map.groupBy(
    draft.forms.flatMap(({ senses }) => senses),
    ({ expansion }) => wordingKey(expansion),
  );
  const terms = rows.map((row) => {
    const senses = byWording.get(wordingKey(row.wording)) ?? [];
    const stated = row.cui === NO_CUI ? undefined : row.cui;
    if (row.cui) for (const sense of senses) sense.cui = stated;
    const byCui = Map.groupBy(
      senses.flatMap(({ cui }) => cui ?? []),
      (cui) => cui,
    );
    const [[usual] = []] = [...byCui.values()].sort((a, b) => b.length - a.length);
    // A wording that no short form has is still named in full, and defined by notes.
    const listed = senses.length > 0 || row.cui ? usual : conceptOf(draft.space.concepts, wordingKey(row.wording));
    return { ...row, cui: stated ?? listed };
  });
  const changed = rows.filter(({ cui }) => cui).map(({ wording, cui }) => ({ expansion: wording, cui }));
  const others = withoutConcepts(draft.space.concepts, changed);
  draft.space.concepts = withConcepts(
    others,
    changed.filter(({ cui }) => cui !== NO_CUI),
  );
  return terms;
}

/** Without the class that SNOMED CT adds, as in "Asthma (disorder)". */
const nameOf = ({ display }: Code): string => display.replace(/ \([\w /]+\)$/, "");

/** The first term of a CUI speaks for it: one that is tagged, has codes and is worded as they are, and else the shortest. */
function inOrderOfMerit(terms: readonly Term[]): Term[] {
  const meritOf = ({ wording, kind, codes }: Term): number => {
    const isStandard = codes.some((code) => wordingKey(nameOf(code)) === wordingKey(wording));
    return 4 * Number(isTagged(kind)) + 2 * Math.sign(codes.length) + Number(isStandard) + 1 / (wording.length + 1);
  };
  const ranked = terms.map((term) => ({ term, merit: meritOf(term) }));
  return ranked.sort((a, b) => b.merit - a.merit).map(({ term }) => term);
}

/** The first source to give a name decides what it means. */
function namesOf(terms: readonly Term[], { conceptNames, lexicon, concepts }: SenseTables & Wordings): Name[] {
  const names = new Map<string, Name>();
  const add = (wording: string, kind: Kind, cuis: (string | undefined)[], isFinal?: 1): void => {
    const words = nameWords(wording);
    const known = isTagged(kind) ? cuis.filter((cui) => cui !== undefined) : [];
    if (words.length > 0) names.getOrInsert(words.join(""), [words.join(" "), kind, known, isFinal]);
  };
  const byWording = new Map(terms.map((term) => [wordingKey(term.wording), term]));
  const byCui = new Map(terms.filter(({ kind }) => isTagged(kind)).map(({ cui, kind }) => [cui, kind]));
  for (const { names: wordings, means } of conceptNames) {
    const meant = means.flatMap((wording) => byWording.get(wordingKey(wording)) ?? []);
    for (const wording of wordings) {
      const own = byWording.get(wordingKey(wording));
      // One word that means nothing is too often a plain word. A longer name is still itself.
      const all = own && /[ -]/.test(wording) ? [own, ...meant] : meant;
      add(
        wording,
        all[0]?.kind ?? "other",
        all.map(({ cui }) => cui),
        1,
      );
    }
  }
  for (const { wording, kind, cui } of terms) add(wording, kind, [cui]);
  for (const { kind, cui, codes } of terms)
    for (const code of isTagged(kind) ? codes : []) add(nameOf(code), kind, [cui]);
  for (const { expansion } of lexicon) add(expansion, "other", []);
  for (const { expansion, cui } of concepts) {
    if (wordingKey(expansion).length >= SHORTEST_SYNONYM) add(expansion, byCui.get(cui) ?? "other", [cui]);
  }
  for (const { expansion, phrases } of lexicon) {
    const term = byWording.get(wordingKey(expansion));
    if (!term || !isTagged(term.kind)) continue;
    // Many a phrase to learn from is only near its sense, as "renal function" is to the filtration rate.
    const same = phrases.filter((phrase) => phrase.includes(" ") && findSense([{ expansion }], [phrase]) === 0);
    for (const phrase of same) add(phrase, term.kind, [term.cui]);
  }
  const coded = new Names([...names.values()].filter(([, , cuis]) => cuis.length > 0));
  return [...names.values()]
    .filter(([words, , cuis, isFinal]) => isFinal || cuis.length > 0 || coded.matches(words.split(" ")).length > 0)
    .sort(([a], [b]) => (a < b ? -1 : 1));
}

/** It changes no weight, so it may be applied to a finished model, and again after the tables have changed. */
export function applySenses(draft: Draft, tables: SenseTables & Wordings): void {
  const terms = inOrderOfMerit(applyCuis(draft, tables.senses));
  const described = terms.filter(({ cui, codes }) => cui || codes.length > 0);
  draft.space.terminology = packTerminology(described, namesOf(terms, tables));
}
