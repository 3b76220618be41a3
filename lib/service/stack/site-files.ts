// The files in which a site's decisions stand. Each is followed: it gives the same value until its object changes.
import { InputError } from "../../io/input-error.ts";
import type { ObjectStore } from "../../io/stores/object-store.ts";
import { rechecked } from "../../io/stores/recheck.ts";
import { recordIn, recordText } from "../../io/stores/records.ts";
import { utf8Chunks } from "../../io/text.ts";
import type { SiteEntry } from "../../language/lexicon/site-lexicon.ts";
import type { SiteRule } from "../../language/lexicon/site-rule.ts";
import { SITE_LEXICON } from "./layout.ts";
import { describeError, type Report } from "./telemetry.ts";

/** In the models bucket, beside the pointer. */
export const SITE_RULES = "site-rules.csv";

/** The site's lexicon as a version of the model was built with it. */
export interface LearnedLexicon {
  entries: readonly SiteEntry[];
  /** Those of them whose sense neither the base model nor another lexicon has. */
  added: readonly SiteEntry[];
}

export const NOTHING_LEARNED: LearnedLexicon = { entries: [], added: [] };

const learnedKey = (version: string): string => `versions/${version}.lexicon.json`;

function follow<T extends object>(
  get: () => Promise<{ etag: string; bytes: Uint8Array } | undefined>,
  parse: (bytes: Uint8Array) => Promise<T>,
  absent: T,
  report: Report,
): () => Promise<T> {
  let etag: string | undefined;
  return rechecked<T>(
    async (last) => {
      const object = await get();
      if (last && etag === object?.etag) return last;
      const value = object ? await parse(object.bytes) : absent;
      etag = object?.etag;
      return value;
    },
    (error) =>
      report(error instanceof InputError ? "RulesDamaged" : "ModelUnreachable", { cause: describeError(error) }),
  );
}

export function followRules(models: ObjectStore, report: Report): () => Promise<readonly SiteRule[]> {
  const parse = async (bytes: Uint8Array): Promise<SiteRule[]> =>
    (await import("../../language/lexicon/site-rules.ts")).parseSiteRules([bytes], SITE_RULES);
  return follow(() => models.get(SITE_RULES), parse, [], report);
}

export function followLexicon(notes: ObjectStore, report: Report): () => Promise<readonly SiteEntry[]> {
  // Listed first, since a role that may list only some prefixes is told 403 of a missing key.
  async function get(): ReturnType<ObjectStore["get"]> {
    for await (const { key, size } of notes.list(SITE_LEXICON))
      if (key === SITE_LEXICON && size > 0) return notes.get(key);
    return undefined;
  }
  async function parse(bytes: Uint8Array): Promise<SiteEntry[]> {
    const { readSpreadsheet } = await import("../../language/lexicon/importers/spreadsheet.ts");
    return Array.fromAsync(readSpreadsheet(utf8Chunks([bytes], SITE_LEXICON), SITE_LEXICON));
  }
  return follow(get, parse, [], report);
}

export function followLearned(models: ObjectStore, version: string, report: Report): () => Promise<LearnedLexicon> {
  const parse = async (bytes: Uint8Array): Promise<LearnedLexicon> => ({
    ...NOTHING_LEARNED,
    ...recordIn<LearnedLexicon>(bytes),
  });
  return follow(() => models.get(learnedKey(version)), parse, NOTHING_LEARNED, report);
}

/** Rows that move to another lexicon give the same version, so an earlier record is replaced. */
export async function recordLearned(models: ObjectStore, version: string, learned: LearnedLexicon): Promise<void> {
  const key = learnedKey(version);
  if (learned.entries.length > 0 || (await models.get(key))) await models.put(key, recordText(learned));
}
