import { randomInt } from "node:crypto";
import { setImmediate as letOthersRun } from "node:timers/promises";
import { digestOf } from "../../io/digest.ts";
import { InputError } from "../../io/input-error.ts";
import type { ObjectStore } from "../../io/stores/object-store.ts";
import { editRecords, printRecords, storedRecords } from "../../io/stores/record-lines.ts";
import type { Abbreviation, Annotator } from "../../language/annotate/abbreviation.ts";
import type { LabelledSample } from "../../learning/training/labelled-samples.ts";
import { isLabelledSense } from "../../learning/training/sense-labels.ts";
import type { SiteNote } from "../../learning/training/site/site-notes.ts";
import { AUDIT_DRAWS, AUDIT_LABELS } from "../../service/stack/layout.ts";
import { type Excerpt, excerptOf } from "../labels.ts";
import { type Proportion, wilson } from "./wilson.ts";

/** The label of a mention that the clinician could not read either. Readers of labelled samples pass over it. */
const CANNOT_TELL = "UNSURE SENSE";

export type Label = Pick<LabelledSample, "sense" | "cuis">;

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

/** Gives every mention the same chance, in one pass and in the memory of the sample (reservoir sampling). */
export async function drawSample(
  notes: AsyncIterable<Omit<SiteNote, "patient">> | Iterable<Omit<SiteNote, "patient">>,
  annotator: Annotator,
  size: number,
  randomBelow: (limit: number) => number = randomInt,
): Promise<Draw> {
  const items: Draw["items"] = [];
  let population = 0;
  for await (const note of notes) {
    const { text, section, documentType, narrative = text } = note;
    let digest: string | undefined;
    for (const answer of annotator.annotate(text, { section, documentType, alternatives: "all" })) {
      const slot = randomBelow(++population);
      if (slot >= size) continue;
      // While the reservoir fills, this is the inside-out shuffle.
      if (slot < items.length && items.length < size) items.push(items[slot]);
      digest ??= digestOf(narrative);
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

export function scoreAudit({ items, labels }: Audit): AuditScore {
  const judged = items.flatMap((item, index) => {
    const label = labels[index];
    if (!item || !label) return [];
    const { status, expansion, cui } = item.answer;
    return { status, isRight: expansion !== undefined && isLabelledSense({ expansion, cui }, label) };
  });
  const share = (some: typeof judged): Proportion => wilson(some.filter(({ isRight }) => isRight).length, some.length);
  return { all: share(judged), resolved: share(judged.filter(({ status }) => status === "resolved")) };
}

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

  async latest(): Promise<Audit | undefined> {
    let last: string | undefined;
    for await (const { key } of this.#store.list(AUDIT_DRAWS)) if (key.endsWith(".jsonl")) last = key;
    return last === undefined ? undefined : this.#open(last.slice(AUDIT_DRAWS.length, -".jsonl".length));
  }

  /** Sets an item's label, in place of any that it had. */
  async label(id: string, item: number, label: Label | null): Promise<Audit> {
    const audit = await this.#open(id);
    const excerpt = audit.items[item]?.excerpt;
    if (!excerpt) throw new InputError("The audit has no such item");
    await editRecords<StoredLabel>(this.#store, `${AUDIT_LABELS}${id}.jsonl`, "audit", (stored) => [
      ...stored.filter((other) => other.item !== item),
      { audit: true, item, ...excerpt, ...(label ?? { sense: CANNOT_TELL }) },
    ]);
    audit.labels[item] = label;
    return audit;
  }

  async #open(id: string): Promise<Audit> {
    const [draw] = /^[\w.-]+$/.test(id)
      ? await storedRecords<Draw>(this.#store, `${AUDIT_DRAWS}${id}.jsonl`, "items")
      : [];
    if (!draw) throw new InputError("There is no such audit");
    const labels: Audit["labels"] = [];
    const stored = await storedRecords<StoredLabel>(this.#store, `${AUDIT_LABELS}${id}.jsonl`, "audit");
    for (const { item, sense, cuis } of stored) labels[item] = sense === CANNOT_TELL ? null : { sense, cuis };
    return { ...draw, id, labels };
  }
}
