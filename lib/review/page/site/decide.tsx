import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Change, Preview } from "../../api/site-views.ts";
import { type Decision, inWords } from "../../decisions/decision.ts";
import { CuiField, Examples, fieldsOf, Some, takeFocus, useWork } from "../controls.tsx";
import { say } from "../messages.tsx";
import { call } from "../server.ts";
import { siteChanges } from "../state.ts";
import { counted, reachInWords } from "../wording.ts";

const CHOICES: [Decision["action"], string][] = [
  ["pin", "Always this meaning"],
  ["add", "One more meaning"],
  ["forbid", "Never this meaning"],
  ["not-an-abbreviation", "Not an abbreviation"],
];

function Reading({ reading }: { reading: Change["from"] }): VNode {
  if (!reading) return <span class="badge word">not marked</span>;
  return (
    <>
      {reading.expansion} <span class={`badge ${reading.status}`}>{reading.status}</span>
    </>
  );
}

function Changes({ changes }: Preview): VNode {
  return (
    <Some items={changes} first={6}>
      {(shown) =>
        shown.map(({ form, from, to, mentions, examples }) => (
          <section class="group">
            <h4>
              <strong>{counted(mentions, "mention")}</strong> of {form}: <Reading reading={from} /> →{" "}
              <Reading reading={to} />
            </h4>
            <Examples examples={examples} />
          </section>
        ))
      }
    </Some>
  );
}

/** A decision can be saved only as it was last previewed. */
export function Decide({ form, senses }: { form: string; senses: string[] }): VNode {
  const [action, setAction] = useState<Decision["action"]>("pin");
  const [preview, setPreview] = useState<Preview>();
  const edits = useRef(0);
  const [isWorking, run] = useWork();

  function forgetPreview(): void {
    edits.current++;
    setPreview(undefined);
  }
  async function ask({ expansion, cui, cues }: Record<string, string>): Promise<void> {
    const asked = edits.current;
    const answer = await call("preview", { action, abbreviation: form, expansion, cui, cues });
    if (asked === edits.current) setPreview(answer);
  }
  async function save(decision: Decision): Promise<void> {
    say(`Saved: ${inWords(await call("decide", decision))}`);
    forgetPreview();
    siteChanges.value++;
    takeFocus(document.getElementById("form"));
  }

  const overturned = (preview?.changes ?? [])
    .filter(({ from, to }) => from?.status === "resolved" && from.expansion !== to?.expansion)
    .reduce((sum, { mentions }) => sum + mentions, 0);
  return (
    <form
      class="decide"
      onInput={forgetPreview}
      onSubmit={(event) => {
        const fields = fieldsOf(event);
        void run(() => ask(fields));
      }}
    >
      <fieldset class="row">
        <legend>Decide for all notes</legend>
        {CHOICES.map(([name, title]) => (
          <label>
            <input type="radio" name="action" checked={action === name} onInput={() => setAction(name)} /> {title}
          </label>
        ))}
      </fieldset>
      {action !== "not-an-abbreviation" && (
        <div class="typed">
          <label>
            Meaning
            <input
              name="expansion"
              list="senses"
              defaultValue={senses[0]}
              required
              maxLength={200}
              autocomplete="off"
              spellcheck={false}
            />
          </label>
          {action !== "forbid" && <CuiField />}
          {action === "add" && (
            <label class="wide">
              Cue words that stand near it, with commas between
              <input name="cues" maxLength={1000} autocomplete="off" spellcheck={false} />
            </label>
          )}
          <datalist id="senses">
            {senses.map((sense) => (
              <option value={sense} />
            ))}
          </datalist>
        </div>
      )}
      <div class="row">
        <button type="submit" class={preview ? undefined : "primary"} aria-disabled={isWorking || undefined}>
          Show what would change
        </button>
      </div>
      {preview && (
        <section ref={takeFocus} class="preview" tabIndex={-1} aria-label="What would change">
          <h3>{inWords(preview.decision)}</h3>
          <p>
            {preview.mentions > 0
              ? `This would change ${reachInWords(preview)}.`
              : "This would change no mention in these notes."}
          </p>
          {overturned > 0 && (
            <p class="caution">
              It would take the present meaning from {counted(overturned, "resolved mention")}. Check those first.
            </p>
          )}
          {preview.replaces.map((earlier) => (
            <p class="soft">It replaces the decision that {inWords(earlier)}.</p>
          ))}
          <Changes {...preview} />
          <div class="row">
            <button
              type="button"
              class="primary"
              aria-disabled={isWorking || undefined}
              onClick={() => run(() => save(preview.decision))}
            >
              Save the decision
            </button>
          </div>
        </section>
      )}
    </form>
  );
}
