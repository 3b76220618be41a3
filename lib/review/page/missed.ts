import type { PassageView } from "../api/views.ts";
import { byId, element, fill } from "./dom.ts";
import type { Spot } from "./note-text.ts";
import type { Slice } from "./parts.ts";

const MOST_PLACES = 20;
const CONTEXT_LENGTH = 18;

/** Where the typed form stands as a word of its own in the part that is shown. */
function placesOf(form: string, passages: PassageView[], part: Slice[]): Spot[] {
  const pattern = new RegExp(`(?<!\\p{L})${form.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}(?!\\p{L})`, "giu");
  return part.flatMap(({ passage, from, to }) =>
    Array.from(passages[passage].text.slice(from, to).matchAll(pattern), ({ index, 0: written }) => ({
      passage,
      start: from + index,
      end: from + index + written.length,
    })),
  );
}

/** The keyboard's way to a missed abbreviation: type it, and pick its place. */
export function listMissed(passages: PassageView[], part: Slice[], pick: (spot: Spot) => void): void {
  const form = byId<HTMLInputElement>("missed").value.trim();
  const rows = (form ? placesOf(form, passages, part) : []).slice(0, MOST_PLACES).map((spot) => {
    const { text } = passages[spot.passage];
    const { start, end } = spot;
    const place = element(
      "button",
      { type: "button", className: "place", onclick: () => pick(spot) },
      `…${text.slice(Math.max(0, start - CONTEXT_LENGTH), start)}`,
      element("strong", {}, text.slice(start, end)),
      `${text.slice(end, end + CONTEXT_LENGTH)}…`,
    );
    return element("li", {}, place);
  });
  fill(
    byId("missed-places"),
    ...rows,
    form !== "" && rows.length === 0 && element("li", { className: "soft" }, "Not in the text shown."),
  );
}
