// Zweigenbaum et al. (2013): header rules, then a maximum entropy model. It labels the given span as a whole, as the
// paper's conclusion proposes, so a form of several tokens ("O2 sat") is never split as it was under B-I-O labels.
import type { LabelledSample } from "../../training/labelled-samples.ts";
import { type Classifier, classifyByGroup, type Occurrence } from "./classifier.ts";
import type { Features } from "./finley-features.ts";
import { applyHeaderRules } from "./header-rules.ts";
import type { Knowledge } from "./knowledge.ts";
import { fitLinear, logLoss } from "./linear.ts";
import { tokenize, tokensAround } from "./tokens.ts";

const LONGEST_PREFIX = 4;
/** Up to six words and a colon, opening a line or a sentence. */
const HEADING = /(?:^|[.:] +)[ \t]*(\p{L}[\p{L}/&,-]*(?: [\p{L}/&,-]+){0,5}) ?(?=:)/gmu;

export function trainMaximumEntropy(samples: readonly LabelledSample[], knowledge: Knowledge): Classifier {
  const featuresOf = (mention: Occurrence): Features => zweigenbaumFeatures(mention, knowledge);
  // One model over all senses lets prefixes carry over to unseen forms. Those share at least a first character, so a
  // model for each first character does the same in a fraction of the memory. "02 sat" is typed for "O2 sat".
  const body = classifyByGroup(
    samples,
    (senses) => fitLinear(senses, { featuresOf, loss: logLoss, rate: 0.2, equalSenses: false }),
    ({ shortForm }) => shortForm[0].toLowerCase().replace("0", "o"),
  );
  return {
    classify: (mention) =>
      (sectionAt(mention, knowledge) ? undefined : applyHeaderRules(knowledge.headerRules, mention)) ??
      body.classify(mention),
  };
}

const known = new WeakMap<Occurrence, Features>();

/** Section 3.3, "System features". */
export function zweigenbaumFeatures(mention: Occurrence, knowledge: Knowledge): Features {
  const cached = known.get(mention);
  if (cached) return cached;
  const written = mention.text.slice(mention.start, mention.end);
  const own = tokenize(written);
  const { left, right } = tokensAround(mention);
  const [form, previous = "", next = ""] = [own.join(" "), left[0], right[0]];
  const terms = [written, `${previous} ${written}`, `${written} ${next}`];
  const names = [
    `written=${written}`,
    `form=${form}`,
    `previous=${previous}`,
    `next=${next}`,
    `bigram=${previous} ${form}`,
    ...own.map((token, index) => `${index === 0 ? "B" : "I"}-token=${token}`),
    ...Array.from({ length: Math.min(LONGEST_PREFIX, form.length) }, (_, n) => `prefix=${form.slice(0, n + 1)}`),
    ...slashPatterns([...left.slice(0, 4).reverse(), ...own, ...right.slice(0, 4)], Math.min(left.length, 4)),
    `section=${sectionAt(mention, knowledge) ?? ""}`,
    `type=${mention.documentType?.toLowerCase() ?? ""}`,
    ...terms.flatMap((term) => knowledge.conceptsOf(term).map((cui) => `concept=${cui}`)),
  ];
  const features: Features = new Map(names.map((name) => [name, 1]));
  known.set(mention, features);
  return features;
}

/** Each run such as "m/r/g" in which the token at `own` takes one of the three places. */
function slashPatterns(tokens: string[], own: number): string[] {
  return [0, 2, 4].flatMap((place) => {
    const run = own >= place ? tokens.slice(own - place, own - place + 5) : [];
    return run.length === 5 && run[1] === "/" && run[3] === "/" ? [`slashes=${run.join("")}@${place}`] : [];
  });
}

/** The section of the last known heading before the mention, or else the section that came with it. */
function sectionAt({ text, start, section }: Occurrence, knowledge: Knowledge): string | undefined {
  const headings = Array.from(text.slice(0, start).matchAll(HEADING), (match) => knowledge.sectionOf(match[1]));
  return headings.findLast(Boolean) ?? (section && (knowledge.sectionOf(section) ?? "other"));
}
