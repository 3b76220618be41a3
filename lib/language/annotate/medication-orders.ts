import { DRUG, type Model } from "../model/model.ts";
import { BREAK, MIXED, NUMBER } from "../text/token-ids.ts";
import type { Tokens } from "../text/tokens.ts";
import type { Mention } from "./detect/mention.ts";

/** How many tokens away a drug, dose, route or frequency shows an order, when the form's likeliest sense belongs in one. */
const REACH = 8;

const isOrderTerm = ({ form, priors, bestSense, chances }: Mention): boolean =>
  chances[priors.word] < chances[bestSense] && form.senses[bestSense].tags?.includes("order") === true;

/** The mention stands on a line with a drug's name or another term of an order, close enough to belong with it. */
export function isInMedicationOrder(
  model: Model,
  tokens: Tokens,
  mentions: readonly Mention[],
  index: number,
): boolean {
  const mention = mentions[index];
  // Read as something else ("MS" as the disease), it is in an order only if a dose or route follows at once.
  if (!isOrderTerm(mention)) {
    const next = mentions[index + 1];
    const expected = mention.last + (tokens.kind[mention.last + 1] === NUMBER ? 2 : 1);
    return next?.first === expected && isOrderTerm(next);
  }
  let from = mention.first;
  let to = mention.last;
  while (from > mention.first - REACH && tokens.kind[from - 1] !== BREAK) from--;
  while (to < mention.last + REACH && tokens.kind[to + 1] !== BREAK) to++;
  for (let token = from; token <= to; token++) {
    if (tokens.kind[token] <= MIXED && model.wordFlags[tokens.id[token]] & DRUG) return true;
  }
  const near = mentions.slice(Math.max(0, index - REACH), index + REACH + 1);
  return near.some((other) => other !== mention && other.first >= from && other.last <= to && isOrderTerm(other));
}
