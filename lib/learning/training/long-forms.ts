import type { Note } from "../../language/annotate/score/note.ts";
import { visitPhrases } from "../../language/text/phrases.ts";
import { CLOSE_BRACKET, MIXED, OPEN_BRACKET, UPPER } from "../../language/text/token-ids.ts";

export type LongFormVisitor = (hash: number, first: number, last: number) => void;

/** More of one long form from one note would only repeat its topic. */
const MOST_PER_NOTE = 2;
const LONGEST_ACRONYM = 4;

/** Finley et al. 2016: each long form in a note is a sample of its short form. */
export function visitLongForms({ tokens }: Note, longForms: Int32Array, visit: LongFormVisitor): void {
  const counts = new Map<number, number>();
  visitPhrases(tokens, longForms, (hash, first, last) => {
    const { id, kind } = tokens;
    if (first === last && kind[first] === UPPER && tokens.lengthOf(first) <= LONGEST_ACRONYM) return;
    const count = counts.get(hash) ?? 0;
    if (count === MOST_PER_NOTE) return;
    counts.set(hash, count + 1);
    // In "room air (RA) was", the short form's right neighbour would be "was".
    const isDefined =
      id[last + 1] === OPEN_BRACKET &&
      id[last + 3] === CLOSE_BRACKET &&
      kind[last + 2] >= UPPER &&
      kind[last + 2] <= MIXED;
    visit(hash, first, isDefined ? last + 3 : last);
  });
}
