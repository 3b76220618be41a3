import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { PassageView } from "../../api/views.ts";
import { Some } from "../controls.tsx";
import type { Slice } from "./parts.ts";
import type { Spot } from "./spots.ts";
import { focusWanted, select } from "./state.ts";

const CONTEXT_LENGTH = 18;

/** Where the typed form stands as a word of its own in the part that is shown. */
function placesOf(form: string, passages: PassageView[], slices: Slice[]): Spot[] {
  const pattern = new RegExp(`(?<!\\p{L})${RegExp.escape(form)}(?!\\p{L})`, "giu");
  return slices.flatMap(({ passage, from, to }) =>
    Array.from(passages[passage].text.slice(from, to).matchAll(pattern), ({ index, 0: written }) => ({
      passage,
      start: from + index,
      end: from + index + written.length,
    })),
  );
}

function Place({ text, spot }: { text: string; spot: Spot }): VNode {
  const { start, end } = spot;
  function pick(): void {
    select(spot);
    focusWanted.value = { on: "details" };
  }
  return (
    <li>
      <button type="button" class="place" onClick={pick}>
        …{text.slice(Math.max(0, start - CONTEXT_LENGTH), start)}
        <strong>{text.slice(start, end)}</strong>
        {text.slice(end, end + CONTEXT_LENGTH)}…
      </button>
    </li>
  );
}

/** The keys, and the keyboard's way to a missed abbreviation: type it, and pick its place. */
export function Help({
  passages,
  slices,
  hidden,
}: {
  passages: PassageView[];
  slices: Slice[];
  hidden: boolean;
}): VNode {
  const [form, setForm] = useState("");
  const places = form ? placesOf(form, passages, slices) : [];
  return (
    <section class="card help" hidden={hidden}>
      <h3>Select an abbreviation</h3>
      <p class="soft">See why it was read that way, and correct it.</p>
      <dl class="keys">
        <dt>
          <kbd>N</kbd> <kbd>P</kbd>
        </dt>
        <dd>next or previous to check</dd>
        <dt>
          <kbd>←</kbd> <kbd>→</kbd>
        </dt>
        <dd>any mention</dd>
        <dt>
          <kbd>1</kbd>–<kbd>9</kbd>
        </dt>
        <dd>choose a sense</dd>
        <dt>
          <kbd>Enter</kbd> <kbd>Esc</kbd>
        </dt>
        <dd>to the details, and back</dd>
      </dl>
      <h3>
        <label for="missed">Mark a missed one</label>
      </h3>
      <p id="missed-hint" class="soft">
        Select it in the note, or type it here.
      </p>
      <input
        id="missed"
        type="search"
        maxLength={40}
        autocomplete="off"
        spellcheck={false}
        aria-describedby="missed-hint"
        onInput={({ currentTarget }) => setForm(currentTarget.value.trim())}
      />
      <Some items={places} first={20}>
        {(shown) => (
          <ul class="plain choices" aria-live="polite">
            {shown.map((spot) => (
              <Place text={passages[spot.passage].text} spot={spot} />
            ))}
            {form && places.length === 0 && <li class="soft">Not in the text shown.</li>}
          </ul>
        )}
      </Some>
    </section>
  );
}
