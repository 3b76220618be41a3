import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { AuditSummary, AuditView } from "../../api/views.ts";
import { download, fieldsOf, NotRead, Some } from "../controls.tsx";
import { attempt } from "../messages.tsx";
import { call, useAnswer } from "../server.ts";
import { count, counted, percent, sourceInWords, when } from "../wording.ts";
import { Item } from "./item.tsx";
import { Score } from "./score.tsx";

type Advance = (next: () => Promise<AuditView | null>) => Promise<boolean>;

async function savePage({ id, date }: AuditSummary): Promise<void> {
  download((await call("auditPage", { audit: id })).page, `longhand-audit-${date.slice(0, 10)}.html`);
}

function Current({ audit, advance }: { audit: AuditView; advance: Advance }): VNode {
  const { id, size, labelled, item, coverage, date } = audit;
  const previous = (item?.position ?? size) - 1;
  return (
    <>
      <div class="row">
        <h3>{item ? `Mention ${item.position + 1} of ${size}` : "The audit is complete"}</h3>
        {previous >= 0 && (
          <button
            type="button"
            class="quiet close"
            onClick={() => advance(() => call("audit", { audit: id, index: previous }))}
          >
            ← Back
          </button>
        )}
      </div>
      <progress max={size} value={labelled} aria-label="Mentions labelled" />
      {item ? (
        <Item
          key={`${id} ${item.index}`}
          item={item}
          choose={(choice) => advance(() => call("label", { audit: id, index: item.index, choice }))}
        />
      ) : (
        <>
          <Score {...audit} />
          <div class="row">
            <button
              type="button"
              class="primary"
              onClick={({ detail }) => detail <= 1 && attempt(() => savePage(audit))}
            >
              Save as a page
            </button>
            <span class="soft small">It lists the wrong mentions, so it holds note text.</span>
          </div>
        </>
      )}
      <p class="soft small">
        Drawn {when(date)}
        {coverage && ` from ${counted(coverage.notes, "note")} in ${sourceInWords(coverage.source)}`}.
        {item && " The score is shown when every mention has a label."}
      </p>
      {item && labelled > 0 && (
        <button type="button" class="quiet more" onClick={() => attempt(() => savePage(audit))}>
          Stop here, and save as a page
        </button>
      )}
      {coverage && <NotRead causes={coverage.causes} total={coverage.unread} />}
    </>
  );
}

function stateOf({ size, labelled, scored, score }: AuditSummary): string {
  if (!score) return `${count(labelled)} of ${count(size)} labelled`;
  return scored > 0 ? `${percent(score.all.right / scored)} of ${count(scored)} right` : "None scored";
}

function Past({ shown, advance }: { shown: AuditView; advance: Advance }): VNode {
  const audits = useAnswer(() => call("audits", {}), [shown.id]) ?? [];
  return (
    <section class="card">
      <h3>All audits</h3>
      <Some items={audits} first={10}>
        {(some) => (
          <ul class="plain choices" aria-label="All audits">
            {some.map(({ id, ...audit }) => (
              <li key={id}>
                <button
                  type="button"
                  class="sense"
                  aria-current={id === shown.id || undefined}
                  onClick={() => advance(() => call("audit", { audit: id }))}
                >
                  <span class="wording">{when(audit.date)}</span>{" "}
                  <span class="share">{stateOf(id === shown.id ? shown : { id, ...audit })}</span>
                </button>
              </li>
            ))}
          </ul>
        )}
      </Some>
    </section>
  );
}

export function Audit({ source }: { source?: string[] }): VNode {
  const [audit, setAudit] = useState<AuditView | null>();
  const [isDrawing, setDrawing] = useState(false);
  const card = useRef<HTMLElement>(null);
  const isWaiting = useRef(false);

  /** No answer is taken until the next mention is shown. */
  const advance: Advance = async (next) => {
    if (isWaiting.current) return false;
    isWaiting.current = true;
    const isDone = await attempt(async () => {
      setAudit(await next());
      card.current?.focus({ preventScroll: true });
    });
    isWaiting.current = false;
    return isDone;
  };
  useEffect(() => void advance(() => call("audit", {})), []);

  async function draw(event: Event): Promise<void> {
    const size = Number(fieldsOf(event).size);
    if (isDrawing) return;
    setDrawing(true);
    await advance(() => call("draw", { size }));
    setDrawing(false);
  }

  return (
    <section aria-labelledby="title">
      <header class="lead">
        <h2 id="title">Measure accuracy on your own notes</h2>
        <p class="soft">
          A clinician confirms a random sample of mentions. The labels check every retrained model, and never train one.
        </p>
      </header>
      <div class="columns">
        <section id="audit-item" ref={card} class="card inspector" tabIndex={-1} aria-label="Mention to confirm">
          {audit && <Current audit={audit} advance={advance} />}
          {audit === null && (
            <>
              <h3>No sample yet</h3>
              <p class="soft">
                Draw one to begin. With 100 mentions, the interval reaches at most 10 points either way.
              </p>
            </>
          )}
        </section>
        <aside class="side" aria-label="Samples">
          <form class="card" onSubmit={draw}>
            <h3>New sample</h3>
            <p class="soft">
              {source && `Drawn from ${sourceInWords(source)}.`}
              {source?.length === 0 && " To audit your own, start “longhand serve” with --notes FOLDER."}
            </p>
            <div class="row">
              <label>
                Mentions <input name="size" type="number" min={1} max={1000} defaultValue={100} required />
              </label>
              <button type="submit" disabled={audit === undefined} aria-disabled={isDrawing || undefined}>
                {isDrawing ? "Reading the notes…" : "Draw a sample"}
              </button>
            </div>
          </form>
          {audit && <Past shown={audit} advance={advance} />}
        </aside>
      </div>
    </section>
  );
}
