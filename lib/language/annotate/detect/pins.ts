import { buildFormTrie, FormMatcher, NUMBER_SIGN } from "../../lexicon/form-trie.ts";
import { shortFormKey, singularOf } from "../../lexicon/short-form.ts";
import type { SiteRule } from "../../lexicon/site-rule.ts";
import type { Tokens } from "../../text/tokens.ts";

type PinRule = Extract<SiteRule, { action: "pin" }>;

export interface Pin extends PinRule {
  last: number;
  /** It holds even where the letters seem a plain word, as it does when they are written as in the rule. */
  isBinding: boolean;
}

/** Finds the forms that a site has pinned, in any case, with or without dots, and in the plural. */
export class Pins {
  readonly isEmpty: boolean;
  readonly #rules: { rule: PinRule; isPlural: boolean }[];
  readonly #tokens: Tokens;
  readonly #matcher: FormMatcher;

  constructor(rules: readonly SiteRule[], tokens: Tokens) {
    const pins = rules.filter((rule) => rule.action === "pin");
    // Of two equal keys the later stays, so a pin of `AS` is not lost to the plural of `A`.
    this.#rules = [true, false].flatMap((isPlural) => pins.map((rule) => ({ rule, isPlural })));
    const keys = this.#rules.map(({ rule, isPlural }) =>
      shortFormKey(rule.abbreviation + (isPlural ? "s" : "")).replaceAll("#", NUMBER_SIGN),
    );
    this.isEmpty = pins.length === 0;
    this.#tokens = tokens;
    this.#matcher = new FormMatcher(buildFormTrie(keys), tokens);
  }

  /** The longest that starts at the token. */
  pinAt(first: number): Pin | undefined {
    const matcher = this.#matcher;
    matcher.matchAt(first);
    for (let n = matcher.count - 1; n >= 0; n--) {
      const { rule, isPlural } = this.#rules[matcher.forms[n]];
      const last = matcher.lastTokens[n];
      const whole = this.#tokens.slice(first, last);
      const written = isPlural ? singularOf(whole) : whole;
      if (!isPlural || written !== whole)
        return { ...rule, last, isBinding: written === rule.abbreviation.replace(/\.$/, "") };
    }
    return undefined;
  }
}
