import { FIRST_WORD, UNSEEN_WORD } from "../text/token-ids.ts";
import { MARGIN } from "../text/tokens.ts";
import type { Mention } from "./detect/mention.ts";
import type { Reader } from "./reader.ts";

const REACH = 20;
const MOST_WORDS = 5;
const LEAST_EFFECT = 0.15;

/** The nearby words without which the chosen sense would lose most of its lead over the runner-up. */
export function decidingWords(
  { note, decider: { scorer } }: Reader,
  mention: Mention,
  chosen: number,
  runnerUp: number,
): string[] {
  const { tokens, meanings } = note;
  const lead = (): number => {
    mention.scores = scorer.scoreNeighbours(note, mention);
    const { scores } = scorer.fit(note, mention);
    return scores[chosen] - scores[runnerUp];
  };
  // The topic is worked out here, and kept, before any word is left out.
  const whole = lead();
  const effects = new Map<string, number>();
  for (
    let token = Math.max(MARGIN, mention.first - REACH);
    token < Math.min(tokens.limit, mention.last + REACH);
    token++
  ) {
    const id = tokens.id[token];
    if (id < FIRST_WORD || (token >= mention.first && token <= mention.last)) continue;
    const meaning = meanings.head[token];
    [tokens.id[token], meanings.head[token]] = [UNSEEN_WORD, 0];
    const word = tokens.slice(token);
    effects.set(word, (effects.get(word) ?? 0) + whole - lead());
    [tokens.id[token], meanings.head[token]] = [id, meaning];
  }
  const strong = [...effects].filter(([, effect]) => effect >= LEAST_EFFECT).sort((a, b) => b[1] - a[1]);
  return strong.slice(0, MOST_WORDS).map(([word]) => word);
}
