// The small pieces that several screens are built from.
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import type { Example } from "../api/site-views.ts";
import { attempt } from "./messages.tsx";
import { count } from "./wording.ts";

/** A single key is a shortcut only where it would not be typed, and not as part of the browser's own. */
export function isShortcut({ target, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  return !(ctrlKey || metaKey || altKey || (target as Element).matches("input:not([type=radio]), textarea"));
}

/** As a `ref`, it gives the focus to an element that has just appeared, and brings its top into sight. */
export function takeFocus(element: HTMLElement | null): void {
  element?.focus({ preventScroll: true });
  const top = element?.getBoundingClientRect().top ?? 0;
  if (top < 0 || top > innerHeight / 2) element?.scrollIntoView();
}

export function download(content: Blob | string, name: string): void {
  const href = URL.createObjectURL(new Blob([content]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** For slow work: while it runs, further requests for it are ignored. */
export function useWork(): [isWorking: boolean, run: (work: () => Promise<unknown>) => Promise<void>] {
  const [state] = useState({ isWorking: false });
  const [isWorking, setWorking] = useState(false);
  async function run(work: () => Promise<unknown>): Promise<void> {
    if (state.isWorking) return;
    state.isWorking = true;
    setWorking(true);
    await attempt(work);
    state.isWorking = false;
    setWorking(false);
  }
  return [isWorking, run];
}

interface SomeProps<Item> {
  items: readonly Item[];
  /** How many are shown at first, and how many more at each request. */
  first: number;
  step?: number;
  children(shown: Item[]): ComponentChildren;
}

/** The start of a long list, which says that there is more. */
export function Some<Item>({ items, first, step = first, children }: SomeProps<Item>): VNode {
  const [shown, setShown] = useState(first);
  return (
    <>
      {children(items.slice(0, shown))}
      {items.length > shown && (
        <button type="button" class="quiet more" onClick={() => setShown(shown + step)}>
          Show more ({count(items.length - shown)} left)
        </button>
      )}
    </>
  );
}

export function Table({
  name,
  headings,
  rows,
}: {
  name: string;
  headings: string[];
  rows: ComponentChildren[][];
}): VNode {
  return (
    <Some items={rows} first={15} step={50}>
      {(shown) => (
        <table aria-label={name}>
          <thead>
            <tr>
              {headings.map((heading) => (
                <th scope="col">{heading}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map((cells) => (
              <tr>
                {cells.map((cell, column) => (
                  <td data-heading={headings[column]}>{cell}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </Some>
  );
}

/** What was left out, and why. `total` may be more than the causes that were kept. */
export function NotRead({
  causes,
  total = causes.length,
  open,
}: {
  causes: string[];
  total?: number;
  open?: boolean;
}): VNode | null {
  if (total === 0) return null;
  return (
    <details class="problems" open={open}>
      <summary>
        {count(total)} not read{total > causes.length && `, of which these are the first ${causes.length}`}
      </summary>
      <Some items={causes} first={20} step={100}>
        {(shown) => (
          <ul>
            {shown.map((cause) => (
              <li>{cause}</li>
            ))}
          </ul>
        )}
      </Some>
    </details>
  );
}

/** A tab, which parts a table's cells, can be drawn narrower than a space. */
export const withCellGaps = (text: string): ComponentChildren =>
  text.split(/(\t)/).map((run) => (run === "\t" ? <span class="gap">{run}</span> : run));

export function InContext({ before, text, after, status, note }: Example): VNode {
  return (
    <span class="example" translate={false} title={note}>
      {withCellGaps(before)}
      <mark class={`mark ${status ?? "corrected"}`}>{text}</mark>
      {withCellGaps(after)}
    </span>
  );
}

export function Examples({ examples }: { examples: Example[] }): VNode {
  return (
    <ul class="plain examples">
      {examples.map((example) => (
        <li>
          <InContext {...example} />
        </li>
      ))}
    </ul>
  );
}

export function CuiField(): VNode {
  return (
    <label>
      CUI, if known
      <input name="cui" pattern="\s*[Cc]\d{7}\s*" title="C and seven digits" autocomplete="off" />
    </label>
  );
}

/** Takes over a form's submission, and gives its fields by name. */
export function fieldsOf(event: Event): Record<string, string> {
  event.preventDefault();
  return Object.fromEntries(new FormData(event.currentTarget as HTMLFormElement)) as Record<string, string>;
}
