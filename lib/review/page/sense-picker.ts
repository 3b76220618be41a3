import { PLAIN_WORD } from "../../language/lexicon/lexicon.ts";
import type { SenseChoice, SenseView } from "../api/views.ts";
import { button, element, percent } from "./dom.ts";

const SENSES_IN_SIGHT = 4;
const SENSES_WITH_KEYS = 9;

function senseRow(
  { expansion, cui, confidence }: SenseView,
  index: number,
  isChosen: boolean,
  choose: () => void,
): HTMLElement {
  const key = index < SENSES_WITH_KEYS ? `${index + 1}` : null;
  const row = element(
    "button",
    { type: "button", className: "sense", ariaPressed: `${isChosen}`, ariaKeyShortcuts: key, onclick: choose },
    element("kbd", { ariaHidden: "true" }, key ?? ""),
    element("span", { className: "wording" }, expansion, " ", cui && element("code", {}, cui)),
    confidence !== undefined &&
      element("span", { className: "share" }, confidence < 0.001 ? "<0.1%" : percent(confidence)),
  );
  row.style.setProperty("--share", `${confidence ?? 0}`);
  return element("li", {}, row);
}

function typedSense(choose: (choice: SenseChoice) => void): HTMLElement {
  const sense = element("input", { required: true, maxLength: 200, autocomplete: "off", spellcheck: false });
  const cui = element("input", { pattern: "\\s*[Cc]\\d{7}\\s*", title: "C and seven digits", autocomplete: "off" });
  const onsubmit = (event: Event): void => {
    event.preventDefault();
    choose({ sense: sense.value, cui: cui.value });
  };
  return element(
    "form",
    { className: "typed", onsubmit },
    element("label", {}, "Another meaning", sense),
    element("label", {}, "CUI, if known", cui),
    element("button", { type: "submit" }, "Save"),
  );
}

/** The known senses, a field for a new one and "not an abbreviation", followed by any further actions. */
export function sensePicker(
  senses: SenseView[],
  chosen: SenseChoice | undefined,
  choose: (choice: SenseChoice) => void,
  ...actions: (HTMLElement | false)[]
): HTMLElement {
  const isListed = !chosen || chosen.sense === PLAIN_WORD || senses.some(({ expansion }) => expansion === chosen.sense);
  const all = isListed ? senses : [...senses, { expansion: chosen.sense, cui: chosen.cui }];
  const rows = all.map((sense, index) =>
    senseRow(sense, index, sense.expansion === chosen?.sense, () => choose({ sense: sense.expansion, cui: sense.cui })),
  );
  const rest = rows.length > SENSES_IN_SIGHT + 1 ? rows.splice(SENSES_IN_SIGHT) : [];
  const list = (items: HTMLElement[]): HTMLElement => element("ul", { className: "plain choices" }, ...items);
  const plainWord = button("Not an abbreviation", () => choose({ sense: PLAIN_WORD }));
  plainWord.ariaPressed = `${chosen?.sense === PLAIN_WORD}`;
  return element(
    "div",
    { className: "picker" },
    rows.length > 0 && list(rows),
    rest.length > 0 &&
      element(
        "details",
        { open: rest.some((row) => row.querySelector("[aria-pressed=true]")) },
        element("summary", {}, `${rest.length} more senses`),
        list(rest),
      ),
    typedSense(choose),
    element("div", { className: "row" }, plainWord, ...actions),
  );
}

/** Presses the sense that a digit stands for. */
export function chooseByKey(within: HTMLElement, key: string): void {
  if (/^[1-9]$/.test(key)) within.querySelector<HTMLElement>(`[aria-keyshortcuts="${key}"]`)?.click();
}
