import type { AuditView, SenseChoice } from "../api/views.ts";
import type { Proportion } from "../audits/wilson.ts";
import { button, byId, count, element, fill, isShortcut, percent, soft } from "./dom.ts";
import { attempt, attemptOnce } from "./messages.ts";
import { chooseByKey, sensePicker } from "./sense-picker.ts";
import { call } from "./server.ts";

const card = byId("audit-item");

function accuracy(title: string, { right, of, low, high }: Proportion): HTMLElement {
  if (of === 0) return element("div", {}, element("h4", {}, title), soft("No label yet"));
  const interval = element("div", { className: "interval" });
  for (const [name, share] of Object.entries({ low, high, share: right / of }))
    interval.style.setProperty(`--${name}`, `${share}`);
  return element(
    "div",
    {},
    element("h4", {}, title),
    element("p", { className: "figure" }, percent(right / of)),
    interval,
    soft(`${right} of ${of} right · 95% interval ${percent(low)} to ${percent(high)}`),
  );
}

function drawItem({ id, size, labelled, item }: AuditView): void {
  const back = (index: number): HTMLElement | false =>
    index >= 0 && button("← Back", () => advance(() => call("audit", { index })), "quiet close");
  const heading = (title: string, previous: number): HTMLElement[] => [
    element("div", { className: "row" }, element("h3", {}, title), back(previous)),
    element("progress", { max: size, value: labelled, ariaLabel: "Mentions labelled" }),
  ];
  if (!item) {
    fill(card, ...heading("The audit is complete", size - 1), soft("Its labels now check every retrained model."));
    return;
  }
  const { index, position, before, text, after, section, senses, label } = item;
  const choose = (choice: SenseChoice | null): Promise<void> =>
    advance(() => call("label", { audit: id, index, choice }));
  const cannotTell = button("Cannot tell", () => choose(null));
  cannotTell.ariaPressed = `${label === null}`;
  const mention = element("mark", {}, text);
  const context = element(
    "section",
    { className: "text excerpt", tabIndex: 0, ariaLabel: "The note", translate: false },
    before,
    mention,
    after,
  );
  fill(
    card,
    ...heading(`Mention ${position + 1} of ${size}`, position - 1),
    section && element("h4", {}, section),
    context,
    element("h4", {}, `What does “${text}” stand for here?`),
    senses.length > 0 &&
      soft("The model’s reading is first. Choose it also if you would word the same meaning otherwise."),
    sensePicker(senses, label ?? undefined, choose, cannotTell),
  );
  context.scrollTop = mention.offsetTop - context.clientHeight / 2;
}

function draw(audit: AuditView | null): void {
  byId("audit-score").hidden = !audit;
  if (!audit) {
    fill(
      card,
      element("h3", {}, "No sample yet"),
      soft("Draw one to begin. With 100 mentions, the interval reaches at most 10 points either way."),
    );
    return;
  }
  if (audit.unread) {
    const { length, 0: first } = audit.unread;
    byId("audit-unread").hidden = length === 0;
    byId("audit-unread").textContent = `${count(length)} could not be read and went unsampled, such as ${first}`;
  }
  drawItem(audit);
  fill(
    byId("audit-score"),
    element("h3", {}, "Accuracy"),
    soft(
      `Model ${audit.model}, on ${count(audit.size)} of ${count(audit.population)} mentions. Abbreviations that it did not mark are not counted.`,
    ),
    accuracy("Resolved mentions", audit.resolved),
    accuracy("All mentions", audit.all),
  );
}

/** The card takes no answer until the next mention is on it. */
async function advance(next: () => Promise<AuditView | null>): Promise<void> {
  card.inert = true;
  await attempt(async () => draw(await next()));
  card.inert = false;
  card.focus({ preventScroll: true });
}

export function resumeAudit(): Promise<void> {
  return advance(() => call("audit", {}));
}

export function setUpAudit(auditedNotes: string | undefined): void {
  byId("audit-source").textContent = auditedNotes
    ? `Drawn from ${auditedNotes}.`
    : "Drawn from Longhand’s sample notes. To audit your own, start “longhand serve” with --notes FOLDER.";
  byId("draw").onsubmit = (event): Promise<void> => {
    event.preventDefault();
    const size = byId<HTMLInputElement>("audit-size").valueAsNumber;
    return attemptOnce(byId("draw-sample"), "Reading the notes…", () => advance(() => call("draw", { size })));
  };
  card.onkeydown = (event): void => {
    if (isShortcut(event) && !event.repeat) chooseByKey(card, event.key);
  };
}
