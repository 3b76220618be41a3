// What the baselines and the scoring know beyond their samples: the lexicon, the section names and the header rules.
import { readFile } from "node:fs/promises";
import { packageFile } from "../../../io/package-root.ts";
import { groupByKey, type LexiconEntry } from "../../../language/lexicon/lexicon.ts";
import { readLexicon } from "../../../language/lexicon/lexicon-file.ts";
import { shortFormKey } from "../../../language/lexicon/short-form.ts";
import { wordingKey } from "../../../language/lexicon/wording.ts";
import { parseSectionNames } from "../../../language/text/section-names.ts";
import { type HeaderRule, parseHeaderRules } from "./header-rules.ts";

export interface Knowledge {
  /** The lexicon's senses of a short form. */
  sensesOf(shortForm: string): readonly LexiconEntry[];
  /** The CUIs of a term that the lexicon holds as a short form or a long form. */
  conceptsOf(term: string): readonly string[];
  /** The section that a heading opens. */
  sectionOf(heading: string): string | undefined;
  headerRules: readonly HeaderRule[];
}

/** By default the lexicon is the starter model's. */
export async function loadKnowledge(lexicon?: readonly LexiconEntry[]): Promise<Knowledge> {
  const read = (name: string): Promise<string> => readFile(packageFile(`models/${name}`), "utf8");
  const forms = groupByKey(lexicon ?? (await readLexicon(packageFile("models/lexicon.tsv"))));
  const sections = new Map(
    parseSectionNames(await read("sections.tsv")).flatMap(({ name, headings }) =>
      headings.map((heading) => [shortFormKey(heading), name]),
    ),
  );
  const sensesOf = (shortForm: string): LexiconEntry[] => forms.get(shortFormKey(shortForm)) ?? [];
  let longForms: Map<string, string> | undefined;
  return {
    sensesOf,
    conceptsOf(term: string): string[] {
      longForms ??= indexLongForms([...forms.values()].flat());
      const cuis = [...sensesOf(term).map(({ cui }) => cui), longForms.get(wordingKey(term))];
      return cuis.filter((cui) => cui !== undefined);
    },
    sectionOf: (heading) => sections.get(shortFormKey(heading)),
    headerRules: parseHeaderRules(await read("header-rules.tsv")),
  };
}

function indexLongForms(entries: LexiconEntry[]): Map<string, string> {
  return new Map(
    entries.flatMap(({ cui, expansion, phrases }) =>
      cui ? [...new Set([expansion, ...phrases])].map((phrase) => [wordingKey(phrase), cui] as const) : [],
    ),
  );
}
