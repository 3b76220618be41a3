import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { AuditView, SenseChoice } from "../../api/views.ts";
import { isShortcut, withCellGaps } from "../controls.tsx";
import { choiceByKey, isSenseKey, SensePicker } from "../sense-picker.tsx";

interface Props {
  item: NonNullable<AuditView["item"]>;
  /** `null` says "cannot tell". */
  choose(choice: SenseChoice | null): Promise<boolean>;
}

/** The second click of a double click would label the next mention, which nobody has seen. */
function ignoreSecondClick(event: MouseEvent): void {
  if (event.detail <= 1 || !(event.target as Element).closest("button")) return;
  event.preventDefault();
  event.stopPropagation();
}

/** One mention to confirm. It is made anew for each. */
export function Item({ item: { before, text, after, section, senses, label }, choose }: Props): VNode {
  const mark = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const excerpt = mark.current?.parentElement;
    if (excerpt && mark.current) excerpt.scrollTop = mark.current.offsetTop - excerpt.clientHeight / 2;
  }, []);
  useLayoutEffect(() => {
    function onKey(event: KeyboardEvent): void {
      if (!isShortcut(event) || event.repeat || !isSenseKey(event.key)) return;
      const choice = choiceByKey(event.key, senses, label ?? undefined);
      if (choice) void choose(choice);
    }
    document.addEventListener("keydown", onKey);
    return () => document.removeEventListener("keydown", onKey);
  });
  return (
    <div class="picker" onClickCapture={ignoreSecondClick}>
      {section && <h4>{section}</h4>}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <section class="text excerpt" tabIndex={0} aria-label="The note" translate={false}>
        {withCellGaps(before)}
        <mark ref={mark}>{text}</mark>
        {withCellGaps(after)}
      </section>
      <h4>What does “{text}” stand for here?</h4>
      {senses.length > 0 && (
        <p class="soft">The model’s reading is first. Choose it also if you would word the same meaning otherwise.</p>
      )}
      <SensePicker senses={senses} chosen={label ?? undefined} choose={choose}>
        <button type="button" aria-pressed={label === null} onClick={() => choose(null)}>
          Cannot tell
        </button>
      </SensePicker>
    </div>
  );
}
