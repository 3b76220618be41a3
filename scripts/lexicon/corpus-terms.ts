import { wordingKey } from "../../lib/language/lexicon/wording.ts";
import { hashText, packTable } from "../../lib/language/text/int-table.ts";
import { packPhrases, phraseHash, phrasePrefixes, visitPhrases } from "../../lib/language/text/phrases.ts";
import { FIRST_WORD } from "../../lib/language/text/token-ids.ts";
import { Tokens } from "../../lib/language/text/tokens.ts";
import { wordsOf } from "../../lib/learning/training/new-words.ts";
import type { Corpus } from "../../lib/learning/training/starter/corpus.ts";
import type { Concepts } from "./concepts.ts";
import type { Term } from "./inventories.ts";

/** Words with no list, remark or acronym among them. */
const PLAIN_TERM = /^(?=.*[a-z]{4})(?!.*[A-Z]{2})[A-Za-z\d' -]{6,70}$/;
const LEAST_USES = 2;

/** models/concepts.tsv: the terms that the corpus uses, which a note may give as a long form of its own. */
export async function formatCorpusTerms(
  corpus: Corpus,
  allTerms: readonly Term[],
  concepts: Concepts,
): Promise<string> {
  const terms = allTerms.filter(({ term }) => PLAIN_TERM.test(term));
  const words = new Set(terms.flatMap(({ term }) => wordsOf(term)));
  const tokens = new Tokens(packTable(new Map([...words].map((word, n) => [hashText(word), FIRST_WORD + n]))));
  const phrases = packPhrases(terms.map(({ term }) => phrasePrefixes(tokens.read(term))));
  const uses = new Map<number, number>();
  await corpus(({ text }) =>
    visitPhrases(tokens.read(text), phrases, (hash) => uses.set(hash, (uses.get(hash) ?? 0) + 1)),
  );
  const used = terms.filter(({ term }) => (uses.get(phraseHash(tokens.read(term))) ?? 0) >= LEAST_USES);
  const rows = [...Map.groupBy(used, ({ term }) => wordingKey(term)).values()].flatMap((group) => {
    const cui = concepts.choose({ key: "", expansion: group[0].term, phrases: [] });
    const sources = new Set(group.filter((term) => term.cui === cui).map(({ source }) => source));
    return sources.size > 0 ? [`${group[0].term.toLowerCase()}\t${cui}\t${[...sources].sort().join("; ")}\n`] : [];
  });
  return `expansion\tcui\tsource\n${rows.sort().join("")}`;
}
