import { randomInt } from "node:crypto";
import { setImmediate as letOthersRun } from "node:timers/promises";
import { InputError } from "../../io/input-error.ts";
import type { ObjectStore } from "../../io/stores/object-store.ts";
import { editRecords, printRecords, storedRecords } from "../../io/stores/record-lines.ts";
import type { Abbreviation, Annotator } from "../../language/annotate/abbreviation.ts";
import type { LabelledSample } from "../../learning/training/labelled-samples.ts";
import { isLabelledSense } from "../../learning/training/sense-labels.ts";
import { AUDIT_DRAWS, AUDIT_LABELS } from "../../service/stack/layout.ts";
import type { Decision } from "../decisions/decision.ts";
import { type Excerpt, excerptOf, type Label, type Setting } from "../labels.ts";
import type { Coverage } from "../notes/coverage.ts";
import { type Proportion, wilson } from "./wilson.ts";

/** The label of a mention that the clinician could not read either. Readers of labelled samples pass over it. */
const CANNOT_TELL = "UNSURE SENSE";

interface Item {
  /** `digest` is that of the narrative, by which the excerpt goes when its note does. */
  excerpt: Excerpt & { digest?: string };
  answer: Abbreviation;
}

/** A sample as it was drawn. Its answers never change, so its figures stay those of one model. */
export interface Draw {
  model: string;
  /** How many mentions there were to draw from. */
  population: number;
  /** In random order, so that an audit left half done is still a random sample. A removed note leaves `null`. */
  items: (Item | null)[];
  /** What it was drawn from, and under which rules. A sample from release 0.1.0 lacks it. */
  setting?: { coverage: Coverage; decisions: Decision[]; locale: string; threshold: number };
}

export interface Audit extends Draw {
  id: string;
  /** By item: the clinician's label, `null` for "cannot tell", or nothing yet. */
  labels: (Label | null | undefined)[];
}

interface StoredLabel extends LabelledSample {
  audit: boolean;
  item: number;
}

type Sampled = Setting & { digest?: string };

/** Gives every mention the same chance, in one pass and in the memory of the sample (reservoir sampling). */
export async function drawSample(
  notes: AsyncIterable<Sampled> | Iterable<Sampled>,
  annotator: Annotator,
  size: number,
  randomBelow: (limit: number) => number = randomInt,
): Promise<Draw> {
  const items: Draw["items"] = [];
  let population = 0;
  for await (const { text, section, documentType, digest } of notes) {
    for (const answer of annotator.annotate(text, { section, documentType, alternatives: "all" })) {
      const slot = randomBelow(++population);
      if (slot >= size) continue;
      // While the reservoir fills, this is the inside-out shuffle.
      if (slot < items.length && items.length < size) items.push(items[slot]);
      items[slot] = { excerpt: { ...excerptOf({ text, section, documentType }, answer), digest }, answer };
    }
    await letOthersRun();
  }
  return { model: annotator.modelVersion, population, items };
}

interface AuditScore {
  /** Every marked mention: an unknown one, or a marked word that is no abbreviation, counts as wrong. */
  all: Proportion;
  resolved: Proportion;
}

export interface Judged extends Item {
  label: Label;
  isRight: boolean;
}

export function judge({ items, labels }: Audit): Judged[] {
  return items.flatMap((item, index) => {
    const label = labels[index];
    if (!item || !label) return [];
    const { expansion, cui } = item.answer;
    return { ...item, label, isRight: expansion !== undefined && isLabelledSense({ expansion, cui }, label) };
  });
}

export function scoreAudit(audit: Audit): AuditScore {
  const judged = judge(audit);
  const share = (some: Judged[]): Proportion => wilson(some.filter(({ isRight }) => isRight).length, some.length);
  return { all: share(judged), resolved: share(judged.filter(({ answer }) => answer.status === "resolved")) };
}

/** The items that are left, those with a label, and those whose label is not "cannot tell". */
export function countsOf({ items, labels }: Audit): { size: number; labelled: number; scored: number } {
  const left = items.flatMap((item, index) => (item ? [labels[index]] : []));
  return {
    size: left.length,
    labelled: left.filter((label) => label !== undefined).length,
    scored: left.filter(Boolean).length,
  };
}

/** An audit is named by the time of its draw, without the colons. */
export const dateOf = (id: string): string => id.replace(/T(\d\d)(\d\d)/, "T$1:$2:");

/** Draws are kept outside the training prefix, and their labels inside it, marked for the gate alone. */
export class Audits {
  readonly #store: ObjectStore;

  constructor(store: ObjectStore) {
    this.#store = store;
  }

  async begin(draw: Draw): Promise<Audit> {
    const id = new Date().toISOString().replaceAll(":", "");
    await this.#store.put(`${AUDIT_DRAWS}${id}.jsonl`, printRecords([draw]), { ifAbsent: true });
    return { ...draw, id, labels: [] };
  }

  /** The latest first. */
  async all(): Promise<Audit[]> {
    return Array.fromAsync(await this.#ids(), (id) => this.open(id));
  }

  async latest(): Promise<Audit | undefined> {
    const [id] = await this.#ids();
    return id === undefined ? undefined : this.open(id);
  }

  async #ids(): Promise<string[]> {
    const names = await Array.fromAsync(this.#store.list(AUDIT_DRAWS), ({ key }) => key.slice(AUDIT_DRAWS.length));
    return names.flatMap((name) => /^([\w.-]+)\.jsonl$/.exec(name)?.[1] ?? []).reverse();
  }

  /** Sets an item's label, in place of any that it had. */
  async label(id: string, item: number, labelFor: (shortForm: string) => Label | null): Promise<Audit> {
    const audit = await this.open(id);
    const excerpt = audit.items[item]?.excerpt;
    if (!excerpt) throw new InputError("The audit has no such item");
    const label = labelFor(excerpt.shortForm);
    await editRecords<StoredLabel>(this.#store, `${AUDIT_LABELS}${id}.jsonl`, "audit", (stored) => [
      ...stored.filter((other) => other.item !== item),
      { audit: true, item, ...excerpt, ...(label ?? { sense: CANNOT_TELL }) },
    ]);
    audit.labels[item] = label;
    return audit;
  }

  async open(id: string): Promise<Audit> {
    const [draw] = /^[\w.-]+$/.test(id)
      ? await storedRecords<Draw>(this.#store, `${AUDIT_DRAWS}${id}.jsonl`, "items")
      : [];
    if (!draw) throw new InputError("There is no such audit");
    const labels: Audit["labels"] = [];
    const stored = await storedRecords<StoredLabel>(this.#store, `${AUDIT_LABELS}${id}.jsonl`, "audit");
    for (const { item, sense, cuis, verbatim } of stored)
      labels[item] = sense === CANNOT_TELL ? null : { sense, cuis, verbatim };
    return { ...draw, id, labels };
  }
}
