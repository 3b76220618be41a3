// The kinds and standard codes of a model's senses, and the names by which a text is tagged.
import { brotliCompressSync, brotliDecompressSync, constants } from "node:zlib";
import { keysOf } from "../lexicon/same-sense.ts";
import { wordingKey } from "../lexicon/wording.ts";
import { loadStarterModel } from "../model/load.ts";
import type { PackedTerminology } from "../model/model.ts";
import { packStrings, stringAt, unpackStrings } from "../model/string-table.ts";
import { ABSENT, hashText, lookUp, packTable } from "../text/int-table.ts";
import { remembering } from "../text/remembering.ts";
import type { Name } from "./names.ts";
import { type Code, codeCells, isTagged, type Kind, parseCodes, type Term } from "./term.ts";

function parseTerm(record: string): Term {
  const [wording, kind, cui, ...cells] = record.split("\t");
  return { wording, kind: kind as Kind, cui: cui || undefined, codes: parseCodes(cells) };
}

/** Of the terms that share a CUI, the first speaks for it. */
function packTerms(terms: readonly Term[]): Omit<PackedTerminology, "names"> {
  const index = new Map<number, number>();
  for (const [n, { wording, kind, cui }] of terms.entries()) {
    index.getOrInsert(hashText(wordingKey(wording)), n);
    // "3 weeks" has the CUI of a week, and is no unit.
    if (cui && (isTagged(kind) || kind === "anatomy")) index.getOrInsert(hashText(cui), n);
  }
  const records = terms.map(({ wording, kind, cui, codes }) => [wording, kind, cui, ...codeCells(codes)].join("\t"));
  return { ...packStrings(records.map((record) => record.trimEnd())), index: packTable(index) };
}

export function packTerminology(terms: readonly Term[], names: readonly Name[]): PackedTerminology {
  const params = { [constants.BROTLI_PARAM_QUALITY]: 5 };
  return { ...packTerms(terms), names: brotliCompressSync(JSON.stringify(names), { params }) };
}

/** A copy of the starter's arrays, so that the rest of its file is let go. */
function startersTerminology(): PackedTerminology {
  const { bytes, offsets, index, names } = loadStarterModel().terminology ?? packTerminology([], []);
  return { bytes: bytes.slice(), offsets: offsets.slice(), index: index.slice(), names: names.slice() };
}

export class Terminology {
  readonly #packed: PackedTerminology;
  /** By wording, and then by CUI. */
  readonly #codes = remembering(() => new Map<string | undefined, readonly Code[] | undefined>());

  /** A model of format 1 has none of its own, and borrows the starter's, which goes by wording and CUI alone. */
  constructor({ terminology }: { terminology?: PackedTerminology }) {
    this.#packed = terminology ?? startersTerminology();
  }

  /** The term that speaks for a CUI. */
  concept(cui: string): Term | undefined {
    const term = this.#at(cui);
    return term?.cui === cui ? term : undefined;
  }

  /** Goes by the wording, unless that is unknown or the CUI says that something else is meant. */
  termOf(expansion: string, cui: string | undefined): Term | undefined {
    const key = keysOf(expansion).exact;
    const term = this.#at(key);
    if (term && (!cui || !term.cui || term.cui === cui) && keysOf(term.wording).exact === key) return term;
    return cui ? this.concept(cui) : undefined;
  }

  /** Undefined for a sense that has none. Each sense is looked up once. */
  codesOf(expansion: string, cui: string | undefined): readonly Code[] | undefined {
    return this.#codes(expansion).getOrInsertComputed(cui, () => {
      const codes = this.termOf(expansion, cui)?.codes;
      return codes?.length ? codes : undefined;
    });
  }

  terms(): Term[] {
    return unpackStrings(this.#packed).map(parseTerm);
  }

  names(): Name[] {
    return JSON.parse(brotliDecompressSync(this.#packed.names).toString());
  }

  /** The same names, with other terms. */
  withTerms(terms: readonly Term[]): PackedTerminology {
    return { ...packTerms(terms), names: this.#packed.names };
  }

  #at(key: string): Term | undefined {
    const n = lookUp(this.#packed.index, hashText(key));
    return n === ABSENT ? undefined : parseTerm(stringAt(this.#packed, n));
  }
}
