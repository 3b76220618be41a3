import { LIMITS } from "../../io/limits.ts";
import { BASE_LENGTH, roleOfSuperscript } from "../../language/text/superscripts.ts";
import { type Narrative, type Passage, plainNarrative } from "./narrative.ts";
import type { Refusal } from "./outcome.ts";

export type Boundary = "\n" | "\t" | " ";

/** A stretch of text with one look. */
export interface Run {
  text: string;
  /** What its font draws, in as many units, where that is something else. */
  drawn?: string;
  isRaised?: boolean;
}

/** Gathers the text that offsets index, such as a DOM's `textContent`, and beside it the passages that a reader sees. */
export class MarkupText {
  #text = "";
  readonly #passages: Passage[] = [];
  #boundary: Boundary | "" = "";
  #interrupted = true;
  /** The end of the word so far, and a superscript whose own end has not come yet. */
  #base = "";
  #raised = { text: "", drawn: "" };

  /** Starts a new passage. */
  begin(section?: string): void {
    this.#lower();
    this.#passages.push({ text: "", section, anchors: [] });
    this.#interrupted = true;
  }

  /** Marks the edge of a block or cell, which separates words but adds no offset. */
  separate(boundary: Boundary): void {
    this.#lower();
    if (this.#boundary !== "\n") this.#boundary = boundary;
    this.#interrupted = true;
    this.#base = "";
  }

  /** Adds text that counts towards offsets but is not read. */
  skip(text: string): void {
    this.separate(this.#boundary || " ");
    this.#text += text;
  }

  add({ text, drawn = text, isRaised }: Run): void {
    if (isRaised) this.#raised = { text: this.#raised.text + text, drawn: this.#raised.drawn + drawn };
    else {
      this.#lower();
      this.#append(text, drawn);
    }
  }

  finish(): Narrative | Refusal {
    this.#lower();
    if (this.#text.length > LIMITS.textLength) return "past textLength";
    return { text: this.#text, passages: this.#passages.filter((passage) => passage.text !== "") };
  }

  #lower(): void {
    const { text, drawn } = this.#raised;
    if (text === "") return;
    this.#raised = { text: "", drawn: "" };
    const role = roleOfSuperscript(this.#base, drawn);
    if (role !== "part") this.separate(this.#boundary || " ");
    if (role === "footnote") this.skip(text);
    else this.#append(text, drawn);
  }

  #append(text: string, drawn: string): void {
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
    passage.text += drawn;
    this.#text += text;
    this.#base = (this.#base + drawn.slice(-BASE_LENGTH)).slice(-BASE_LENGTH);
  }
}

/** The narrative of a format whose text is extracted, with its line feeds and tabs. */
export function narrativeOfRuns(runs: readonly Run[]): Narrative | Refusal {
  if (!runs.some(({ drawn, isRaised }) => drawn || isRaised)) {
    return plainNarrative(runs.map(({ text }) => text).join(""));
  }
  const text = new MarkupText();
  text.begin();
  runs.forEach((run, index) => {
    text.add(run);
    if (runs[index - 1]?.isRaised && /^\s*\n\s*$/.test(run.text)) text.separate("\n");
  });
  return text.finish();
}
