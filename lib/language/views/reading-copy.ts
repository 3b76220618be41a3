// A note as a reader or another program should get it: each short form explained once, and each doubt shown.
import { InputError } from "../../io/input-error.ts";
import { type Content, html } from "../../io/markup.ts";
import type { Abbreviation } from "../annotate/abbreviation.ts";
import { shortFormKey } from "../lexicon/short-form.ts";
import { wordingKey } from "../lexicon/wording.ts";

export const COPY_FORMATS = ["text", "html"] as const;
export type CopyFormat = (typeof COPY_FORMATS)[number];

export type Glossed = Pick<Abbreviation, "start" | "end" | "status" | "expansion" | "errorProne">;

/** Grams, liters and meters with their prefixes, pounds and ounces, times, degrees, and their ratios. */
const UNIT =
  "(?:square )?(?:kilo|centi|deci|milli|micro)?(?:gram|lit(?:er|re)|met(?:er|re))s?(?: of mercury)?" +
  "|(?:pound|ounce|minute|hour|day|week|month|year)s?|inch(?:es)?|feet|percent|(?:degrees )?(?:Celsius|Fahrenheit)";
const EVERYDAY_UNIT = new RegExp(`^(?:${UNIT})(?: per (?:${UNIT}))*$`, "i");

const DOUBTS = { uncertain: "uncertain abbreviation", unknown: "unknown abbreviation" };
const ERROR_PRONE = "error-prone abbreviation";

/** Whether the text itself reads "room air (RA)" or "RA (room air)". */
function isDefinedHere(text: string, { start, end }: Glossed, expansion: string): boolean {
  const reach = 2 * expansion.length;
  if (text[start - 1] === "(" && text[end] === ")") {
    return wordingKey(text.slice(Math.max(0, start - reach), start)).endsWith(wordingKey(expansion));
  }
  const bracket = /^ ?[([]([^)\]]+)/.exec(text.slice(end, end + reach));
  return bracket !== null && wordingKey(bracket[1]) === wordingKey(expansion);
}

/**
 * What the copy says after each mention, if anything. A bare short form means what it was last said to mean, so it is
 * spelled out again when its sense changes.
 */
export function glossesOf(text: string, mentions: readonly Glossed[]): (string | undefined)[] {
  const lastSenses = new Map<string, string>();
  return mentions.map((mention) => {
    const { start, end, status, expansion = "", errorProne } = mention;
    if (status !== "resolved") return errorProne ? `uncertain and ${ERROR_PRONE}` : DOUBTS[status];
    const written = text.slice(start, end);
    const form = shortFormKey(written);
    const last = lastSenses.get(form);
    lastSenses.set(form, expansion);
    const isEveryday = !last && !errorProne && EVERYDAY_UNIT.test(expansion);
    if (last === expansion || isEveryday || isDefinedHere(text, mention, expansion)) return errorProne && ERROR_PRONE;
    return errorProne ? `${expansion}; ${ERROR_PRONE}` : expansion;
  });
}

function mentionMarkup(written: string, { status, expansion, errorProne }: Glossed, gloss?: string): Content {
  const form = status === "resolved" ? html`<abbr title="${expansion}">${written}</abbr>` : written;
  const glossed = [form, gloss && html` <span class="gloss">[${gloss}]</span>`];
  const doubts = [status !== "resolved" && status, errorProne && "error-prone"].filter(Boolean).join(" ");
  return doubts ? html`<mark class="${doubts}">${glossed}</mark>` : glossed;
}

/** XHTML allows no control character, nor half of a surrogate pair. */
export const showable = (markup: string): string =>
  markup.toWellFormed().replace(/[^\P{Cc}\t\n\r]|[\ufffe\uffff]/gu, " ");

/**
 * The text with each sense spelled out once, everyday units left alone, and each uncertain, unknown or error-prone form
 * marked as such. `mentions` are those of this text, in order. The HTML is one `div`, in which the text stays text.
 */
export function readingCopy(text: string, mentions: readonly Glossed[], format: CopyFormat = "text"): string {
  if (!COPY_FORMATS.includes(format)) throw new InputError(`format: use ${COPY_FORMATS.join(" or ")}`);
  const parts: Content[] = [];
  let at = 0;
  for (const [n, gloss] of glossesOf(text, mentions).entries()) {
    const { start, end } = mentions[n];
    const written = text.slice(start, end);
    const plain = gloss ? `${written} [${gloss}]` : written;
    parts.push(text.slice(at, start), format === "html" ? mentionMarkup(written, mentions[n], gloss) : plain);
    at = end;
  }
  parts.push(text.slice(at));
  if (format === "text") return parts.join("");
  return showable(html`<div class="reading-copy" style="white-space: pre-wrap">${parts}</div>`.source);
}
