// The SPECIALIST Lexicon's LRABR: EUI|abbreviation|acronym or abbreviation|EUI of the expansion|expansion|

import type { ByteSource } from "../../../io/bytes.ts";
import { InputError } from "../../../io/input-error.ts";
import { linesOf } from "../../../io/lines.ts";
import type { SiteEntry } from "./entry.ts";

const ROW = /^E\d{7}\|([^|]*)\|(?:acronym|abbreviation)\w*\|[^|]*\|([^|\n]*)\|?\s*/;

export const isLrabr = (head: string): boolean => ROW.test(head.trimStart());

export async function* readLrabr(source: ByteSource, name: string): AsyncGenerator<SiteEntry> {
  for await (const { text, place } of linesOf(source, name)) {
    const line = text.trimStart();
    const row = ROW.exec(line);
    if (row?.[0] !== line) {
      throw new InputError(
        `${place}: not a row of LRABR, which has five columns separated by "|" and ends in LF or CRLF`,
      );
    }
    const [abbreviation, expansion] = [row[1].trim(), row[2].trim()];
    if (abbreviation && expansion) yield { abbreviation, expansion };
  }
}
