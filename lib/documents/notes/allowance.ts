import { InputError } from "../../io/input-error.ts";
import { inFigures, LIMITS } from "../../io/limits.ts";
import { type FhirNote, narrativeElements } from "../fhir/notes.ts";
import type { NotRead } from "../narrative/outcome.ts";
import { type NoteNarrative, narrativesOf, type WalkOptions } from "./narratives.ts";

/** What the narratives of one document may still use. Many attachments can name one Binary, so its size is no bound. */
export class Allowance {
  mentions: number = LIMITS.documentMentions;
  #text: number = LIMITS.documentTextLength;

  /** Refuses a document with too many narratives before any is read. */
  constructor(notes: readonly FhirNote[]) {
    let total = 0;
    for (const { resource } of notes) {
      const { length } = narrativeElements(resource);
      total += length;
      if (length > LIMITS.narratives) {
        throw new InputError(`more than the limit of ${inFigures(LIMITS.narratives)} narratives in one note`);
      }
    }
    if (total > LIMITS.documentNarratives) {
      throw new InputError(`more than the limit of ${inFigures(LIMITS.documentNarratives)} narratives in one Bundle`);
    }
  }

  /** A note's narratives, which are `too-large` once the allowance is spent. */
  async *narrativesOf(note: FhirNote, options: WalkOptions): AsyncGenerator<NoteNarrative> {
    const isSpent = (): NotRead | undefined => (this.#text > 0 && this.mentions > 0 ? undefined : "too-large");
    for await (const narrative of narrativesOf(note, options, isSpent)) {
      if (narrative.outcome === "read") this.#text -= narrative.text.length;
      // Finding out that it is too large took as much work as the largest that is read.
      else if (narrative.outcome === "too-large") this.#text -= LIMITS.textLength;
      yield narrative;
    }
  }
}
