import type { ComponentChildren, VNode } from "preact";
import { PLAIN_WORD } from "../../language/lexicon/lexicon.ts";
import type { SenseChoice, SenseView } from "../api/views.ts";
import { CuiField, fieldsOf } from "./controls.tsx";
import { percent } from "./wording.ts";

const SENSES_IN_SIGHT = 4;
const SENSES_WITH_KEYS = 9;

interface Props {
  senses: SenseView[];
  chosen?: SenseChoice;
  /** Says whether the choice was saved. */
  choose(choice: SenseChoice): Promise<boolean>;
  /** Further actions. */
  children?: ComponentChildren;
}

/** A meaning that was typed is offered after the known ones. */
function offered(senses: SenseView[], chosen: SenseChoice | undefined): SenseView[] {
  const isListed = !chosen || chosen.sense === PLAIN_WORD || senses.some(({ expansion }) => expansion === chosen.sense);
  return isListed ? senses : [...senses, { expansion: chosen.sense, cui: chosen.cui }];
}

export const isSenseKey = (key: string): boolean => /^[1-9]$/.test(key);

/** The sense that a digit stands for. */
export function choiceByKey(key: string, senses: SenseView[], chosen?: SenseChoice): SenseChoice | undefined {
  const sense = offered(senses, chosen)[Number(key) - 1];
  return sense && { sense: sense.expansion, cui: sense.cui };
}

/** The known senses, a field for a new one and "not an abbreviation". */
export function SensePicker({ senses, chosen, choose, children }: Props): VNode {
  const all = offered(senses, chosen);
  const rows = all.map(({ expansion, cui, confidence }, index) => {
    const key = index < SENSES_WITH_KEYS ? `${index + 1}` : undefined;
    return (
      <li>
        <button
          type="button"
          class="sense"
          style={{ "--share": `${confidence ?? 0}` }}
          aria-pressed={expansion === chosen?.sense}
          aria-keyshortcuts={key}
          onClick={() => choose({ sense: expansion, cui })}
        >
          <span aria-hidden="true">
            <kbd>{key}</kbd>
          </span>
          <span class="wording">
            {expansion} {cui && <code>{cui}</code>}
          </span>
          {confidence !== undefined && <span class="share">{confidence < 0.001 ? "<0.1%" : percent(confidence)}</span>}
        </button>
      </li>
    );
  });
  const rest = rows.length > SENSES_IN_SIGHT + 1 ? rows.splice(SENSES_IN_SIGHT) : [];
  async function saveTyped(event: Event): Promise<void> {
    const form = event.currentTarget as HTMLFormElement;
    const { sense, cui } = fieldsOf(event);
    // What has been typed since stays.
    if ((await choose({ sense, cui })) && new FormData(form).get("sense") === sense) form.reset();
  }
  return (
    <div class="picker">
      {rows.length > 0 && <ul class="plain choices">{rows}</ul>}
      {rest.length > 0 && (
        <details open={all.findIndex(({ expansion }) => expansion === chosen?.sense) >= SENSES_IN_SIGHT}>
          <summary>{rest.length} more senses</summary>
          <ul class="plain choices">{rest}</ul>
        </details>
      )}
      <form key="typed" class="typed" onSubmit={saveTyped}>
        <label>
          Another meaning
          <input name="sense" required maxLength={200} autocomplete="off" spellcheck={false} />
        </label>
        <CuiField />
        <button type="submit">Save</button>
      </form>
      <div class="row">
        <button type="button" aria-pressed={chosen?.sense === PLAIN_WORD} onClick={() => choose({ sense: PLAIN_WORD })}>
          Not an abbreviation
        </button>
        {children}
      </div>
    </div>
  );
}
