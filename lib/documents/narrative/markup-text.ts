import { LIMITS } from "../../io/limits.ts";
import type { Narrative, Passage } from "./narrative.ts";
import type { NotRead } from "./outcome.ts";

export type Boundary = "\n" | "\t" | " ";

/** Gathers a DOM's `textContent` and, beside it, the passages that a reader sees. */
export class MarkupText {
  #text = "";
  readonly #passages: Passage[] = [];
  #boundary: Boundary | "" = "";
  #interrupted = true;

  /** Starts a new passage. */
  begin(section?: string): void {
    this.#passages.push({ text: "", section, anchors: [] });
    this.#interrupted = true;
  }

  /** Marks the edge of a block or cell, which separates words but adds no offset. */
  separate(boundary: Boundary): void {
    if (this.#boundary !== "\n") this.#boundary = boundary;
    this.#interrupted = true;
  }

  /** Adds text that counts towards offsets but is not read. */
  skip(text: string): void {
    this.#text += text;
    this.separate(this.#boundary || " ");
  }

  add(text: string): void {
    const passage = this.#passages[this.#passages.length - 1];
    if (this.#interrupted) {
      // The indentation between blocks would read as empty lines.
      if (text.trim() === "") {
        this.#text += text;
        return;
      }
      if (passage.text !== "") passage.text += this.#boundary;
      passage.anchors?.push({ inPassage: passage.text.length, inNarrative: this.#text.length });
      this.#boundary = "";
      this.#interrupted = false;
    }
    passage.text += text;
    this.#text += text;
  }

  finish(): Narrative | NotRead {
    if (this.#text.length > LIMITS.textLength) return "too-large";
    return { text: this.#text, passages: this.#passages.filter((passage) => passage.text !== "") };
  }
}
