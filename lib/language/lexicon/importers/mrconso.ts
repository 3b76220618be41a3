// The UMLS Metathesaurus's names of concepts, a row to a name:
// CUI|LAT|TS|LUI|STT|SUI|ISPREF|AUI|SAUI|SCUI|SDUI|SAB|TTY|CODE|STR|SRL|SUPPRESS|CVF|

import { asBuffer, type ByteSource } from "../../../io/bytes.ts";
import { InputError } from "../../../io/input-error.ts";
import { lineBlocks, placeOfLine } from "../../../io/lines.ts";
import { CODE_SYSTEMS, type Code } from "../../concepts/term.ts";
import { wordingKey } from "../wording.ts";

export interface CuiCheck {
  /**
   * For a sense with a CUI: `confirmed` when the wording names that concept, `conflict` when it names only others,
   * `unconfirmed` when it names none, and `absent` when the file lacks the concept itself.
   * For a sense without: `filled`, `ambiguous` or `not-found`.
   */
  verdict: "confirmed" | "conflict" | "unconfirmed" | "absent" | "filled" | "ambiguous" | "not-found";
  /** The CUI to use. One that was given is never replaced, since a licensee's file may be a subset of the UMLS. */
  cui?: string;
  /** The concepts that the wording names. */
  candidates: string[];
  /** The codes of `cui`, in each system in which it has just one. */
  codes?: Code[];
}

export type CodedWording = { expansion: string; cui?: string };

/** Captures CUI, LAT, TS, then SAB and TTY together, CODE, STR and SUPPRESS. */
const ROW =
  /^(C\d{7})\|([A-Z]{3})\|([^|]*)\|(?:[^|]*\|){8}([^|]*\|[^|]*)\|([^|]*)\|([^|]*)\|[^|]*\|([^|]*)\|[^|\r\n]*\|?\s*/;

/** The source and term type of the rows that give a code with its official name. The UMLS has no UCUM. */
const CODE_ROWS = new Map([
  ["SNOMEDCT_US|PT", CODE_SYSTEMS.snomed],
  ["LNC|LC", CODE_SYSTEMS.loinc],
  ...["IN", "PIN", "MIN", "BN"].map((type): [string, string] => [`RXNORM|${type}`, CODE_SYSTEMS.rxnorm]),
] as [string, string][]);

/** Several codes of one system share a CUI where the UMLS does not tell them apart, and none of them is sure. */
function soleCodes(codes: readonly Code[]): Code[] {
  const bySystem = [...Map.groupBy(codes, ({ system }) => system).values()];
  return bySystem.filter(([first, ...rest]) => rest.every(({ code }) => code === first.code)).map(([first]) => first);
}

export const isMrconso = (head: string): boolean => ROW.test(head.trimStart());

/** Returns a check for each sense, in order. Memory grows with the senses and not with the file. */
export async function checkCuis(
  source: ByteSource,
  name: string,
  senses: readonly CodedWording[],
): Promise<CuiCheck[]> {
  // For each wording, its concepts, and whether it is their preferred term.
  const named = new Map(senses.map(({ expansion }) => [wordingKey(expansion), new Map<string, boolean>()]));
  const unseen = new Set(senses.map(({ cui }) => cui));
  const coded = new Map(senses.map(({ cui }): [string | undefined, Code[]] => [cui, []]));
  // A concept's rows stand together, and its code may come before the name that makes it wanted.
  let current: { cui: string; codes: Code[] } | undefined;
  for await (const { bytes, firstLine } of lineBlocks(source, name)) {
    for (const [index, line] of asBuffer(bytes).toString().split("\n").entries()) {
      const row = ROW.exec(line);
      if (!row && line.trim() === "") continue;
      if (row?.[0].length !== line.length) {
        const place = placeOfLine(name, firstLine + index);
        throw new InputError(`${place}: not a row of MRCONSO.RRF, which has 18 columns and ends in LF or CRLF`);
      }
      const [, cui, language, termStatus, source, code, term, suppress] = row;
      unseen.delete(cui);
      if (language !== "ENG" || suppress !== "N") continue;
      const concepts = named.get(wordingKey(term));
      concepts?.set(cui, termStatus === "P" || concepts.get(cui) === true);
      if (current?.cui !== cui) current = { cui, codes: coded.get(cui) ?? [] };
      if (concepts) coded.set(cui, current.codes);
      const system = CODE_ROWS.get(source);
      // A copy, since a slice would keep its whole block of the file in memory.
      if (system) current.codes.push(structuredClone({ system, code, display: term }));
    }
  }
  return senses.map(({ expansion, cui }) => {
    const concepts = named.get(wordingKey(expansion)) ?? new Map<string, boolean>();
    const check = cui ? checkGiven(cui, [...concepts.keys()], unseen.has(cui)) : fill(concepts);
    const codes = soleCodes(coded.get(check.cui) ?? []);
    return codes.length > 0 ? { ...check, codes } : check;
  });
}

function checkGiven(cui: string, candidates: string[], isAbsent: boolean): CuiCheck {
  if (candidates.includes(cui)) return { verdict: "confirmed", cui, candidates };
  if (isAbsent) return { verdict: "absent", cui, candidates };
  return { verdict: candidates.length > 0 ? "conflict" : "unconfirmed", cui, candidates };
}

/** A concept whose preferred term is the wording outranks one that only lists it. A tie is not guessed. */
function fill(concepts: Map<string, boolean>): CuiCheck {
  const candidates = [...concepts.keys()];
  const preferred = candidates.filter((cui) => concepts.get(cui));
  const best = preferred.length > 0 ? preferred : candidates;
  if (best.length === 1) return { verdict: "filled", cui: best[0], candidates };
  return { verdict: best.length > 0 ? "ambiguous" : "not-found", candidates };
}
