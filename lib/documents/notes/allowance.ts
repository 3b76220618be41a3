import { type Awaitable, andThen } from "../../io/awaitable.ts";
import { InputError } from "../../io/input-error.ts";
import { inFigures, LIMITS } from "../../io/limits.ts";
import { elementsOf, type FhirNote, type NarrativeElement } from "../fhir/notes.ts";
import { type NoteNarrative, narrativeAt, type WalkOptions } from "./narratives.ts";

/** What the narratives of one document may still use. Many attachments can name one Binary, so its size is no bound. */
export class Allowance {
  mentions: number = LIMITS.documentMentions;
  #text: number = LIMITS.documentTextLength;

  /** Refuses a document with too many narratives before any is read. */
  constructor(notes: readonly FhirNote[]) {
    let total = 0;
    for (const note of notes) {
      const { length } = elementsOf(note);
      total += length;
      if (length > LIMITS.narratives) {
        throw new InputError(`more than the limit of ${inFigures(LIMITS.narratives)} narratives in one note`);
      }
    }
    if (total > LIMITS.documentNarratives) {
      throw new InputError(`more than the limit of ${inFigures(LIMITS.documentNarratives)} narratives in one Bundle`);
    }
  }

  /** One of a note's narratives, which is `too-large` once the allowance is spent. */
  narrativeAt(element: NarrativeElement, note: FhirNote, options: WalkOptions): Awaitable<NoteNarrative> {
    const limit = this.#text <= 0 ? "documentTextLength" : this.mentions <= 0 ? "documentMentions" : undefined;
    if (limit) return { path: element.path, outcome: "too-large", limit };
    return andThen(narrativeAt(element, note, options), (narrative) => {
      if (narrative.outcome === "read") this.#text -= narrative.text.length;
      // Finding out that it is too large took as much work as the largest that is read.
      else if (narrative.outcome === "too-large") this.#text -= LIMITS.textLength;
      return narrative;
    });
  }
}
