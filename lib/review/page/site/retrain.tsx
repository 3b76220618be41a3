import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { RetrainView } from "../../api/views.ts";
import { NotRead, Table } from "../controls.tsx";
import { attempt, say } from "../messages.tsx";
import { call, useAnswer } from "../server.ts";
import { siteChanges } from "../state.ts";
import { count, percent, when } from "../wording.ts";

const TITLES: Record<RetrainView["verdict"], string> = {
  promoted: "The new model is live",
  refused: "The new model was refused",
  waiting: "The new model waits to be promoted",
  unchanged: "The model is unchanged",
};

/** A run goes on while other screens are shown. */
const isRetraining = signal(false);

async function follow(run: "retrain" | "awaitRetraining"): Promise<void> {
  if (isRetraining.value) return;
  isRetraining.value = true;
  await attempt(async () => {
    const finished = await call(run, {});
    if (finished) say(TITLES[finished.verdict]);
  });
  isRetraining.value = false;
  siteChanges.value++;
}

function Verdict({ time, verdict, reason, checks, changes, lessons = [], setAside, problems }: RetrainView): VNode {
  const shortfall = setAside
    ? ", with some teaching set aside"
    : lessons.some(({ advice }) => advice) && ", and some teaching was not learned";
  const caveat = verdict !== "refused" && shortfall;
  return (
    <section class="card verdict" data-verdict={caveat ? "partly" : verdict} aria-label="Result of retraining">
      <div class="row">
        <h3>
          {TITLES[verdict]}
          {caveat}
        </h3>
        <span class="soft close">{when(time)}</span>
      </div>
      <p>{reason}</p>
      <NotRead causes={problems} open />
      {lessons.length > 0 && (
        <>
          <h4>What you taught</h4>
          <Table
            name="Lessons"
            headings={["Short form", "Meaning", "From", "Mentions that read so", "Result"]}
            rows={lessons.map(({ shortForm, sense, source, right, mentions, advice }) => [
              shortForm,
              sense,
              source,
              mentions > 0 ? `${count(right)} of ${count(mentions)}` : "none to try",
              advice ? (
                <span>
                  <strong>Not learned.</strong> {advice}
                </span>
              ) : (
                "Learned"
              ),
            ])}
          />
        </>
      )}
      {changes.length > 0 && (
        <>
          <h4>The commonest changes in your notes</h4>
          <Table
            name="Changes"
            headings={["Short form", "Before", "After", "Mentions"]}
            rows={changes.map(({ shortForm, from, to, count: mentions }) => [shortForm, from, to, count(mentions)])}
          />
        </>
      )}
      {checks.length > 0 && (
        <>
          <h4>The gate’s checks</h4>
          <Table
            name="Checks"
            headings={["Check", "Mentions", "Before", "After", "Gate"]}
            rows={checks.map(({ name, size, current, candidate, passed }) => [
              name,
              count(size),
              percent(current),
              percent(candidate),
              passed ? "passed" : "failed",
            ])}
          />
        </>
      )}
    </section>
  );
}

export function Retrain(): VNode {
  const state = useAnswer(() => call("verdict", {}));
  // A run that began before a reload is joined.
  useEffect(() => {
    if (state?.isRunning) void follow("awaitRetraining");
  }, [state]);
  return (
    <section class="stack" aria-labelledby="title">
      <header>
        <h2 id="title">Learn from what was taught</h2>
        <p class="soft">
          Retraining carries your corrections over to other notes. The new model goes live only if it passes the gate’s
          checks.
        </p>
      </header>
      <div class="row">
        <button
          type="button"
          class="primary"
          aria-disabled={isRetraining.value || undefined}
          onClick={() => follow("retrain")}
        >
          {isRetraining.value ? "Retraining…" : "Retrain now"}
        </button>
        {state && !state.last && <span class="soft">This site has not been retrained yet.</span>}
      </div>
      {state?.last && <Verdict {...state.last} />}
      {state?.earlier && <Verdict {...state.earlier} />}
    </section>
  );
}
