import type { VNode } from "preact";
import type { WorklistView } from "../../api/site-views.ts";
import { fieldsOf, NotRead, Some, useWork } from "../controls.tsx";
import { call, useAnswer } from "../server.ts";
import { openForm, siteChanges } from "../state.ts";
import { count, counted, percent, sourceInWords } from "../wording.ts";
import { Form } from "./form.tsx";

function summaryOf({ source, notes, mentions, doubts, formCount, isDone, isCut }: WorklistView): string {
  const read = isDone
    ? `${isCut ? "The first " : ""}${counted(notes, "note")}`
    : `Still reading: so far, ${counted(notes, "note")}`;
  const share = mentions > 0 ? ` (${percent(doubts / mentions)})` : "";
  return `${read} in ${sourceInWords(source)}. ${count(doubts)} of ${counted(mentions, "mention")}${share} are unknown or uncertain, in ${counted(formCount, "form")}.`;
}

function Forms({ forms, formCount }: WorklistView): VNode {
  const most = forms.length > 0 ? forms[0].unknown + forms[0].uncertain : 0;
  return (
    <>
      <Some items={forms} first={50}>
        {(shown) => (
          <ol class="plain choices" aria-label="Forms in doubt">
            {shown.map(({ form, unknown, uncertain, isDecided }) => (
              <li key={form}>
                <button
                  type="button"
                  class="sense"
                  style={{ "--share": `${(unknown + uncertain) / most}` }}
                  aria-current={form === openForm.value || undefined}
                  onClick={() => {
                    openForm.value = form;
                  }}
                >
                  <strong class="wording" translate={false}>
                    {form}
                  </strong>{" "}
                  {isDecided && <span class="badge corrected">decided</span>}{" "}
                  <span class="share">
                    {[unknown > 0 && `${count(unknown)} unknown`, uncertain > 0 && `${count(uncertain)} uncertain`]
                      .filter(Boolean)
                      .join(", ")}
                  </span>
                </button>
              </li>
            ))}
          </ol>
        )}
      </Some>
      {formCount === 0 && <p class="soft">No mention is in doubt.</p>}
      {formCount > forms.length && (
        <p class="soft">
          The list has the first {count(forms.length)} of {count(formCount)} forms.
        </p>
      )}
    </>
  );
}

export function Worklist(): VNode {
  const list = useAnswer(() => call("worklist", {}));
  const [isRereading, run] = useWork();
  const form = openForm.value;
  async function reread(): Promise<void> {
    await call("worklist", { again: true });
    siteChanges.value++;
  }
  return (
    <section class={form ? "worklist has-form" : "worklist"} aria-labelledby="title">
      <header class="lead">
        <h2 id="title">Decide once for each form</h2>
        <p class="soft">{list ? summaryOf(list) : "Reading the notes…"}</p>
        {list?.source.length === 0 && (
          <p class="soft">To work on your own notes, start “longhand serve” with --notes FOLDER.</p>
        )}
        {list && <NotRead causes={list.causes} total={list.unread} />}
      </header>
      <div class="columns">
        <div class="card side">
          <form
            class="typed find"
            onSubmit={(event) => {
              openForm.value = fieldsOf(event).form.trim();
            }}
          >
            <label>
              Any form
              <input name="form" type="search" required maxLength={40} autocomplete="off" spellcheck={false} />
            </label>
            <button type="submit">Open</button>
          </form>
          {list && <Forms {...list} />}
          <button type="button" class="quiet" aria-disabled={isRereading || undefined} onClick={() => run(reread)}>
            Read the files again
          </button>
        </div>
        {form ? (
          <Form key={form} form={form} isRead={list?.isDone} />
        ) : (
          <div class="card hint">
            <h3>Select a form</h3>
            <p class="soft">
              See how your notes use it, and say what it means here. You see what would change before anything is saved.
            </p>
          </div>
        )}
      </div>
    </section>
  );
}
