import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { PLAIN_WORD } from "../../../language/lexicon/lexicon.ts";
import type { FileView, MentionView } from "../../api/views.ts";
import { inWords } from "../../decisions/decision.ts";
import { SensePicker } from "../sense-picker.tsx";
import { openForm, show } from "../state.ts";
import { percent } from "../wording.ts";
import { STATUS_NAMES } from "./note.tsx";
import { isSameSpot, type Spot } from "./spots.ts";
import { correct, deselect, focusWanted, isDoubt, selected, step } from "./state.ts";

function Meaning({ status, senses: [best], correction }: MentionView): VNode {
  if (correction) {
    const model = status && best ? `“${best.expansion}”, at ${percent(best.confidence ?? 0)}` : "nothing here";
    return (
      <>
        {correction.sense !== PLAIN_WORD && <p class="meaning">{correction.sense}</p>}
        <p class="soft">
          {correction.cui && `CUI ${correction.cui}. `}The model alone reads {model}.
        </p>
      </>
    );
  }
  if (!status) return <p class="soft">If this is an abbreviation, say what it stands for.</p>;
  if (status === "unknown" || !best)
    return <p class="soft">This looks like an abbreviation, but no known sense fits.</p>;
  return (
    <>
      <p class="meaning">{status === "resolved" ? best.expansion : `perhaps ${best.expansion}`}</p>
      <p class="soft">
        {best.cui ? `CUI ${best.cui}` : "No CUI"} · {percent(best.confidence ?? 0)} confidence
      </p>
    </>
  );
}

function reasonFor({ basis, status, senses, evidence }: MentionView): string {
  if (basis === "correction") return "A reviewer corrected this mention.";
  if (basis === "rule") return "A rule of this site says so.";
  if (basis === "definition") return "The note itself defines it.";
  if (status === "unknown") return "Its spelling and its context suggest an abbreviation.";
  if (evidence.length > 0) return "Its context, and these words most of all:";
  return senses.length === 1
    ? "It is the only sense known, and it was weighed against the context."
    : "How common each sense is, and the context as a whole. No one word decides.";
}

/** It is made anew for each spot, so that it starts at its top with empty fields. */
export function Inspector({ file, spot, mention }: { file: FileView; spot: Spot; mention: MentionView }): VNode {
  const card = useRef<HTMLElement>(null);
  const { text, senses, evidence, errorProne, correction, decisions, basis } = mention;
  const status = correction ? (correction.sense === PLAIN_WORD ? "word" : "corrected") : mention.status;
  // Until its details arrive, the last mention's senses must not be chosen for the next.
  const isStale = !isSameSpot(spot, selected.value);
  const isWanted = focusWanted.value?.on === "details" && !isStale;

  useLayoutEffect(() => card.current?.parentElement?.scrollTo(0, 0), []);
  useLayoutEffect(() => {
    if (!isWanted) return;
    card.current?.querySelector<HTMLElement>(".picker :is(button, input)")?.focus();
    focusWanted.value = undefined;
  });

  function decideForSite(): void {
    openForm.value = text;
    show("worklist");
  }

  return (
    <section id="inspector" ref={card} class="card inspector" inert={isStale}>
      <div class="row">
        <h3 class="form">{text}</h3>
        <span class={`badge ${status ?? "word"}`}>{status ? STATUS_NAMES[status] : "not marked"}</span>
        <button type="button" class="quiet close" onClick={() => step(1, isDoubt)}>
          Next →
        </button>
        <button type="button" class="quiet cross" aria-label="Close the details" onClick={deselect}>
          ×
        </button>
      </div>
      <Meaning {...mention} />
      {errorProne && <p class="caution">On the Joint Commission’s or ISMP’s list of error-prone abbreviations.</p>}
      {(basis || decisions.length > 0) && (
        <div class="why">
          <h4>Why</h4>
          {basis && <p>{reasonFor(mention)}</p>}
          {basis === "context" && evidence.length > 0 && (
            <ul class="row plain evidence">
              {evidence.map((word) => (
                <li>{word}</li>
              ))}
            </ul>
          )}
          {decisions.map((decision) => (
            <p class="soft">At this site, {inWords(decision)}.</p>
          ))}
        </div>
      )}
      {senses.length > 0 && <h4>Confirm or correct</h4>}
      <SensePicker key="picker" senses={senses} chosen={correction} choose={(choice) => correct(file, spot, choice)}>
        {correction && (
          <button type="button" onClick={() => correct(file, spot)}>
            Undo correction
          </button>
        )}
        <button type="button" onClick={decideForSite}>
          Decide for all notes
        </button>
      </SensePicker>
    </section>
  );
}
