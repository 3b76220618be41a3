import type { VNode } from "preact";
import type { SenseGroup } from "../../api/site-views.ts";
import { inWords } from "../../decisions/decision.ts";
import { Examples, Some, takeFocus } from "../controls.tsx";
import { call, useAnswer } from "../server.ts";
import { openForm } from "../state.ts";
import { count, counted, reachInWords } from "../wording.ts";
import { Decide } from "./decide.tsx";
import { Withdraw } from "./decisions.tsx";

function Group({ expansion, cui, mentions, doubts, examples }: SenseGroup): VNode {
  return (
    <section class="group">
      <h4>
        <strong>{expansion ?? "No sense known"}</strong> {cui && <code>{cui}</code>} · {counted(mentions, "mention")}
        {expansion && doubts > 0 && `, ${count(doubts)} uncertain`}
        {mentions > examples.length && ` · a sample of ${examples.length}`}
      </h4>
      <Some items={examples} first={3} step={10}>
        {(shown) => <Examples examples={shown} />}
      </Some>
    </section>
  );
}

/** One form's mentions in all the site's notes. They are counted again once `isRead` says that all have been read. */
export function Form({ form, isRead }: { form: string; isRead?: boolean }): VNode {
  const view = useAnswer(() => call("form", { form }), [isRead]);
  function backToList(): void {
    const row = document.querySelector<HTMLElement>(".worklist [aria-current]");
    openForm.value = undefined;
    // On a phone the list is hidden until the page is next drawn.
    requestAnimationFrame(() => row?.focus());
  }
  return (
    <section
      id="form"
      ref={takeFocus}
      class="card"
      tabIndex={-1}
      aria-label={`The form ${form}`}
      onKeyDown={({ key }) => key === "Escape" && backToList()}
    >
      <div class="row">
        <h3 class="form" translate={false}>
          {form}
        </h3>
        <span class="soft">{view && reachInWords(view)}</span>
        <button type="button" class="quiet close" onClick={backToList}>
          ← Back to the list
        </button>
      </div>
      {view?.decisions.map((decision) => (
        <p key={inWords(decision)} class="row decided">
          <span>{inWords(decision)}</span> <Withdraw decision={decision} />
        </p>
      ))}
      {view && (
        <>
          <Some items={view.groups} first={5}>
            {(shown) => shown.map((group) => <Group key={group.expansion ?? ""} {...group} />)}
          </Some>
          <Decide form={form} senses={view.senses} />
        </>
      )}
    </section>
  );
}
