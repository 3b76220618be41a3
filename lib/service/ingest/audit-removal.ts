import { InputError } from "../../io/input-error.ts";
import type { ObjectStore } from "../../io/stores/object-store.ts";
import { editRecords, storedRecords } from "../../io/stores/record-lines.ts";
import { AUDIT_DRAWS, AUDIT_LABELS } from "../stack/layout.ts";

/** An excerpt in an audit. One from release 0.1.0 lacks the digest of its narrative. */
interface Audited {
  text: string;
  digest?: string;
}

type Draw = { items: ({ excerpt: Audited } | null)[] };

/** Narratives by digest, each with its passages where they could still be read. */
export type Texts = ReadonlyMap<string, readonly string[]>;

function isFrom(texts: Texts, { text, digest }: Audited): boolean {
  if (digest !== undefined) return texts.has(digest);
  return texts.values().some((passages) => passages.some((passage) => passage.includes(text)));
}

async function keysOf(store: ObjectStore, prefix: string): Promise<string[]> {
  const objects = await Array.fromAsync(store.list(prefix));
  return objects.map(({ key }) => key).filter((key) => key.endsWith(".jsonl"));
}

export async function isAnyAudited(store: ObjectStore): Promise<boolean> {
  for (const prefix of [AUDIT_DRAWS, AUDIT_LABELS]) if ((await keysOf(store, prefix)).length > 0) return true;
  return false;
}

/** Takes these texts out of every audit's sample and labels. An item leaves a gap, since labels go by number. */
export async function removeFromAudits(store: ObjectStore, texts: Texts): Promise<void> {
  const isRemoved = (item: Draw["items"][number]): boolean => item !== null && isFrom(texts, item.excerpt);
  for (const key of await keysOf(store, AUDIT_DRAWS)) {
    if (!(await storedRecords<Draw>(store, key, "items")).some(({ items }) => items.some(isRemoved))) continue;
    await editRecords<Draw>(store, key, "items", (draws) =>
      draws.map((draw) => ({ ...draw, items: draw.items.map((item) => (isRemoved(item) ? null : item)) })),
    );
  }
  for (const key of await keysOf(store, AUDIT_LABELS)) {
    // A site may put labels of its own here, in any form that retraining reads. Those are its own to delete.
    const labels = await storedRecords<Audited>(store, key, "text").catch((error: unknown) => {
      if (!(error instanceof InputError)) throw error;
      return [];
    });
    if (!labels.some((label) => isFrom(texts, label))) continue;
    await editRecords<Audited>(store, key, "text", (stored) => stored.filter((label) => !isFrom(texts, label)));
  }
}
