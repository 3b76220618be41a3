import type { VNode } from "preact";
import { PLAIN_WORD } from "../../../language/lexicon/lexicon.ts";
import type { CorrectionView } from "../../api/site-views.ts";
import { type Decision, inWords } from "../../decisions/decision.ts";
import { InContext, Table, useWork } from "../controls.tsx";
import { say } from "../messages.tsx";
import { call, useAnswer } from "../server.ts";
import { siteChanges } from "../state.ts";
import { counted, reachInWords, when } from "../wording.ts";

function WithdrawButton({ what, withdraw }: { what: string; withdraw(): Promise<unknown> }): VNode {
  const [isWorking, run] = useWork();
  async function onClick({ currentTarget, detail }: MouseEvent): Promise<void> {
    // The second click of a double click would fall on the row that has moved up.
    if (detail > 1) return;
    const card = (currentTarget as Element).closest<HTMLElement>(".card");
    await run(async () => {
      await withdraw();
      say(`Withdrawn: ${what}`);
      siteChanges.value++;
      card?.focus({ preventScroll: true });
    });
  }
  return (
    <button
      type="button"
      class="close"
      aria-label={`Withdraw: ${what}`}
      aria-disabled={isWorking || undefined}
      onClick={onClick}
    >
      Withdraw
    </button>
  );
}

export function Withdraw({ decision }: { decision: Decision }): VNode {
  return <WithdrawButton what={inWords(decision)} withdraw={() => call("withdraw", decision)} />;
}

function correctionRow(correction: CorrectionView): (VNode | string)[] {
  const { digest, place, text, sense, date } = correction;
  const meaning = sense === PLAIN_WORD ? "not an abbreviation" : sense;
  return [
    <InContext {...correction} />,
    meaning,
    when(date),
    <WithdrawButton
      what={`the correction of ${text} to ${meaning}`}
      withdraw={() => call("withdrawCorrection", { digest, place })}
    />,
  ];
}

export function Decisions(): VNode {
  const view = useAnswer(() => call("decisions", {}));
  return (
    <section class="stack" aria-labelledby="title">
      <header>
        <h2 id="title">What this site has taught</h2>
        <p class="soft">
          Whatever is withdrawn stops applying at once. A model that has learned from it forgets it when it is next
          retrained.
        </p>
      </header>
      {view && (
        <>
          <section class="card" tabIndex={-1}>
            <h3>{counted(view.decisions.length, "decision")} for all notes</h3>
            {view.decisions.length === 0 ? (
              <p class="soft">
                Make one from the <a href="#worklist">worklist</a>.
              </p>
            ) : (
              <Table
                name="Decisions"
                headings={["Decision", "Reach", "Date", "Action"]}
                rows={view.decisions.map(({ decision, reach }) => [
                  inWords(decision),
                  reach ? reachInWords(reach) : "Counting…",
                  when(decision.date),
                  <Withdraw decision={decision} />,
                ])}
              />
            )}
            <p class="soft small">
              They are the rows of <code>{view.files.rules}</code> and <code>{view.files.lexicon}</code>, which you may
              also edit by hand.
            </p>
          </section>
          <section class="card" tabIndex={-1}>
            <h3>{counted(view.corrections.length, "correction")}</h3>
            <p class="soft">Each reaches one mention in one note, and retraining learns from it.</p>
            {view.corrections.length > 0 && (
              <Table
                name="Corrections"
                headings={["Mention", "Meaning", "Date", "Action"]}
                rows={view.corrections.map(correctionRow)}
              />
            )}
          </section>
        </>
      )}
    </section>
  );
}
