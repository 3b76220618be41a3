import { setTimeout as sleep } from "node:timers/promises";
import * as v from "valibot";
import { acceptorOf } from "../../language/lexicon/same-sense.ts";
import { wordsAround } from "../../language/text/words-around.ts";
import { ACTIONS, type Decision } from "../decisions/decision.ts";
import { SiteFiles } from "../decisions/site-files.ts";
import { formKeyOf, SiteReading, uncorrected } from "../decisions/site-reading.ts";
import {
  byForm,
  bySense,
  type Changed,
  changesOf,
  differences,
  type Found,
  ranked,
  reachOf,
} from "../decisions/worklist.ts";
import { LONGEST_SHORT_FORM, meaningOf, sensesListed } from "../labels.ts";
import type { SiteWalk } from "../notes/site-walk.ts";
import { liveModelOf } from "../site.ts";
import { type Handlers, Index, Nothing, type ReviewedStack, Wording } from "./calls.ts";
import type { CorrectionView, DecisionsView, FormView, Preview, SiteCalls, WorklistView } from "./site-views.ts";

const MOST_FORMS = 500;
/** How long a list waits for the notes to be read before it shows those that are. */
const PATIENCE_MS = 1000;
const CONTEXT_REACH = 50;

const Form = v.pipe(v.string(), v.trim(), v.nonEmpty(), v.maxLength(LONGEST_SHORT_FORM));
const DecisionRequest = v.object({
  action: v.picklist(ACTIONS),
  abbreviation: v.string(),
  expansion: v.optional(v.string()),
  cui: v.optional(v.string()),
  cues: v.optional(v.string()),
});
const NewDecision = v.object({ ...DecisionRequest.entries, abbreviation: Form, expansion: v.optional(Wording) });
const CorrectionPlace = v.object({
  digest: v.pipe(v.string(), v.regex(/^[0-9a-f]{64}$/)),
  place: v.object({ start: Index, end: Index }),
});

const latestFirst = (a: { date?: string }, b: { date?: string }): number => (b.date ?? "").localeCompare(a.date ?? "");

/** The worklist and the site's decisions. */
export class Teaching {
  readonly #stack: ReviewedStack;
  readonly #walk: () => SiteWalk;
  #reading: SiteReading | undefined;
  #lastChange: Promise<unknown> = Promise.resolve();

  constructor(stack: ReviewedStack, walk: () => SiteWalk) {
    this.#stack = stack;
    this.#walk = walk;
  }

  readonly handlers: Handlers<SiteCalls> = {
    worklist: [v.object({ again: v.optional(v.boolean()) }), ({ again }) => this.#worklist(again)],
    form: [v.object({ form: Form }), ({ form }) => this.#form(form)],
    preview: [NewDecision, (asked) => this.#preview(asked)],
    decide: [
      NewDecision,
      async (asked) => {
        const decision = { ...(await this.#tidied(asked)), date: new Date().toISOString() };
        await this.#change(decision, (files) => files.decide(decision));
        return decision;
      },
    ],
    decisions: [Nothing, () => this.#decisions()],
    withdraw: [
      DecisionRequest,
      (decision) => this.#change(decision, (files) => files.withdraw(decision)).then(() => ({})),
    ],
    withdrawCorrection: [
      CorrectionPlace,
      async ({ digest, place }) => {
        await (await this.#stack.services.corrections()).replace(digest, place);
        return {};
      },
    ],
  };

  /** The notes as the live annotator reads them. */
  async #current(again = false): Promise<SiteReading> {
    await this.#lastChange;
    const annotator = await this.#stack.services.annotator();
    if (again || this.#reading?.annotator !== annotator) {
      this.#reading?.abandon();
      this.#reading = new SiteReading(this.#walk(), annotator);
    }
    return this.#reading;
  }

  async #soFar(again?: boolean): Promise<{ reading: SiteReading; isDone: boolean; forms: Map<string, Found[]> }> {
    const reading = await this.#current(again);
    await Promise.race([reading.done, sleep(PATIENCE_MS, undefined, { ref: false })]);
    const { isDone } = reading;
    return { reading, isDone, forms: byForm(await reading.passages(await this.#stack.services.corrections())) };
  }

  async #worklist(again?: boolean): Promise<WorklistView> {
    const { reading, isDone, forms } = await this.#soFar(again);
    const decisions = (await SiteFiles.open(this.#stack.services)).decisions();
    const decided = new Set(decisions.map(({ abbreviation }) => formKeyOf(abbreviation)));
    const doubtful = ranked(forms);
    return {
      ...reading.coverage,
      isDone,
      isCut: reading.isCut,
      mentions: forms.values().reduce((sum, { length }) => sum + length, 0),
      doubts: doubtful.reduce((sum, { unknown, uncertain }) => sum + unknown + uncertain, 0),
      formCount: doubtful.length,
      forms: doubtful
        .slice(0, MOST_FORMS)
        .map((count) => ({ ...count, isDecided: decided.has(formKeyOf(count.form)) })),
    };
  }

  async #form(form: string): Promise<FormView> {
    const { services } = this.#stack;
    const found = (await this.#soFar()).forms.get(formKeyOf(form)) ?? [];
    const groups = bySense(found);
    const all = (await SiteFiles.open(services)).decisions();
    const decisions = all.filter(({ abbreviation }) => formKeyOf(abbreviation) === formKeyOf(form));
    const known = [...groups, ...decisions, ...sensesListed(await liveModelOf(services), form)];
    const senses = [...new Set(known.flatMap(({ expansion }) => expansion ?? []))];
    return { form, ...reachOf(found), groups, senses, decisions };
  }

  async #tidied({ action, abbreviation, expansion = "", cui, cues = "" }: Decision): Promise<Decision> {
    if (action === "not-an-abbreviation" || action === "never-resolve") return { action, abbreviation };
    const meaning = meaningOf(await liveModelOf(this.#stack.services), abbreviation, expansion, cui);
    if (action === "forbid") return { action, abbreviation, expansion: meaning.expansion };
    if (action === "pin") return { action, abbreviation, ...meaning };
    const words = cues.split(/[;,\n]/).flatMap((cue) => cue.trim() || []);
    return { action, abbreviation, ...meaning, cues: words.join("; ") || undefined };
  }

  async #preview(asked: Decision): Promise<Preview> {
    const { services } = this.#stack;
    const decision = await this.#tidied(asked);
    const files = await SiteFiles.open(services);
    const replaces = files.decide(decision);
    const annotator = await (await services.site()).annotatorWith(await files.parsed());
    const corrections = await services.corrections();
    const changed: Changed[][] = [];
    for await (const [now, then] of (await this.#current()).compare(decision.abbreviation, annotator)) {
      changed.push(differences(await uncorrected(now, corrections), await uncorrected(then, corrections)));
    }
    return { decision, replaces, ...reachOf(changed.flat()), changes: changesOf(changed.flat()) };
  }

  /** Changes take turns, and each is in effect when its promise settles. */
  #change({ abbreviation }: Decision, edit: (files: SiteFiles) => unknown): Promise<void> {
    const change = this.#lastChange.then(async () => {
      const { services } = this.#stack;
      const files = await SiteFiles.open(services);
      edit(files);
      // What the stack would refuse is never saved.
      await (await services.site()).annotatorWith(await files.parsed());
      const isCurrent = this.#reading?.annotator === (await services.annotator());
      await files.save();
      this.#stack.restartFunctions();
      if (isCurrent) await this.#reading?.revise(abbreviation, await this.#stack.services.annotator());
    });
    this.#lastChange = change.catch(() => {});
    return change;
  }

  async #decisions(): Promise<DecisionsView> {
    const { services } = this.#stack;
    const files = await SiteFiles.open(services);
    const { isDone, forms } = await this.#soFar();
    const reading = await this.#current();
    const decisions = files
      .decisions()
      .reverse()
      .sort(latestFirst)
      .map((decision) => {
        if (!isDone) return { decision };
        const { action, abbreviation, expansion = "" } = decision;
        if (action === "not-an-abbreviation") return { decision, reach: reading.occurrences(abbreviation) };
        const found = forms.get(formKeyOf(abbreviation)) ?? [];
        const isMeant = acceptorOf([expansion]);
        const givesMeaning = action === "pin" || action === "add";
        return {
          decision,
          reach: reachOf(givesMeaning ? found.filter(({ mention }) => isMeant(mention.expansion)) : found),
        };
      });
    const corrections: CorrectionView[] = [];
    for await (const [digest, correction] of (await services.corrections()).all()) {
      const { shortForm: text, sense, place, date } = correction;
      const [before, after] = wordsAround(correction.text, correction, CONTEXT_REACH);
      corrections.push({ digest, place, sense, date, before, text, after });
    }
    return { files: files.addresses, decisions, corrections: corrections.sort(latestFirst), isDone };
  }
}
