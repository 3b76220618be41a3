import { PLAIN_WORD } from "../../language/lexicon/lexicon.ts";
import type { MentionView, SenseChoice } from "../api/views.ts";
import { button, byId, element, fill, percent, soft } from "./dom.ts";
import { STATUS_NAMES } from "./note-text.ts";
import { sensePicker } from "./sense-picker.ts";

function meaningOf({ status, senses: [best], correction }: MentionView): (HTMLElement | undefined)[] {
  const meaning = (text: string): HTMLElement => element("p", { className: "meaning" }, text);
  if (correction) {
    const model = status && best ? `“${best.expansion}”, at ${percent(best.confidence ?? 0)}` : "nothing here";
    return [
      correction.sense === PLAIN_WORD ? undefined : meaning(correction.sense),
      soft(`${correction.cui ? `CUI ${correction.cui}. ` : ""}The model alone reads ${model}.`),
    ];
  }
  if (!status) return [soft("If this is an abbreviation, say what it stands for.")];
  if (!best) return [soft("This looks like an abbreviation, but no sense is known.")];
  return [
    meaning(status === "resolved" ? best.expansion : `perhaps ${best.expansion}`),
    soft(`${best.cui ? `CUI ${best.cui}` : "No CUI"} · ${percent(best.confidence ?? 0)} confidence`),
  ];
}

interface Actions {
  /** Called with no choice to undo a correction. */
  correct(choice?: SenseChoice): void;
  next(): void;
  close(): void;
}

export function showMention(mention: MentionView, { correct, next, close }: Actions): void {
  const { text, senses, evidence, errorProne, correction } = mention;
  const status = correction ? (correction.sense === PLAIN_WORD ? "word" : "corrected") : mention.status;
  const closer = button("×", close, "quiet cross");
  closer.ariaLabel = "Close the details";
  fill(
    byId("inspector"),
    element(
      "div",
      { className: "row" },
      element("h3", { className: "form" }, text),
      element("span", { className: `badge ${status ?? "word"}` }, status ? STATUS_NAMES[status] : "not marked"),
      button("Next →", next, "quiet close"),
      closer,
    ),
    ...meaningOf(mention),
    errorProne &&
      element("p", { className: "caution" }, "On the Joint Commission’s or ISMP’s list of error-prone abbreviations."),
    evidence.length > 0 && element("h4", {}, correction ? "The model’s deciding words" : "Deciding words"),
    evidence.length > 0 &&
      element("ul", { className: "row plain evidence" }, ...evidence.map((word) => element("li", {}, word))),
    senses.length > 0 && element("h4", {}, "Confirm or correct"),
    sensePicker(senses, correction, correct, correction !== undefined && button("Undo correction", () => correct())),
  );
}
