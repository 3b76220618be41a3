import { DRUG, type Model } from "../model/model.ts";
import { BREAK, MIXED, NUMBER } from "../text/token-ids.ts";
import type { Tokens } from "../text/tokens.ts";
import type { Finding } from "./reader.ts";
import { bestSense } from "./score/scorer.ts";

/** How many tokens away a drug, dose, route or frequency shows an order, when the form's likeliest sense belongs in one. */
const REACH = 8;

const isOrderTerm = (finding: Finding): boolean =>
  finding.mention?.form.senses[bestSense(finding.chances)]?.tags?.includes("order") === true;

/** The finding stands on a line with a drug's name or another term of an order, close enough to belong with it. */
export function isInMedicationOrder(
  model: Model,
  tokens: Tokens,
  findings: readonly Finding[],
  index: number,
): boolean {
  const finding = findings[index];
  // Read as something else ("MS" as the disease), it is in an order only if a dose or route follows at once.
  if (!isOrderTerm(finding)) {
    const next = findings[index + 1];
    const expected = finding.last + (tokens.kind[finding.last + 1] === NUMBER ? 2 : 1);
    return next?.first === expected && isOrderTerm(next);
  }
  let from = finding.first;
  let to = finding.last;
  while (from > finding.first - REACH && tokens.kind[from - 1] !== BREAK) from--;
  while (to < finding.last + REACH && tokens.kind[to + 1] !== BREAK) to++;
  for (let token = from; token <= to; token++) {
    if (tokens.kind[token] <= MIXED && model.wordFlags[tokens.id[token]] & DRUG) return true;
  }
  const near = findings.slice(Math.max(0, index - REACH), index + REACH + 1);
  return near.some((other) => other !== finding && other.first >= from && other.last <= to && isOrderTerm(other));
}
