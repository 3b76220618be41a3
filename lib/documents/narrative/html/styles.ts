// As much of CSS as decides what a reader sees.
import type { ChildNode, Container, Root } from "postcss";
import parseCss from "postcss-safe-parser";
import { LIMITS } from "../../../io/limits.ts";

/** Values by property, in lower case. */
export type Style = Readonly<Record<string, string | undefined>>;

export interface StyledElement {
  /** What a selector can call it: `p`, `.note` and `#first`, in lower case. */
  names: string[];
  parent?: StyledElement;
}

interface Rule {
  /** The names that the element must have, and then those of its ancestors, going outwards. */
  steps: string[][];
  weight: number;
  style: Style;
}

const PROPERTIES =
  /^(?:display|visibility|opacity|float|position|vertical-align|mso-hide|font(?:-family|-size)?|text-decoration(?:-line)?)$/;
const LONGEST_VALUE = 100;
const SIMPLE_SELECTOR = /^[\w\s.#>-]+$/;
/** A selector weighs 1 for a tag, 100 for a class and 10,000 for an id. These outweigh any. */
const INLINE = 1e6;
const IMPORTANT = 2e6;

/** A sheet may name a source map, which must not be opened. */
const parse = (css: string): Root => parseCss(css.toLowerCase(), { map: false }) as Root;

function weightOf(name: string): number {
  return name[0] === "#" ? 10_000 : name[0] === "." ? 100 : 1;
}

/** A rule for the ordinary declarations of a block, and one for the important ones, where it has any that matter. */
function rulesOf({ nodes = [] }: Container, steps: string[][], weight: number): Rule[] {
  const declarations = nodes.filter((node) => node.type === "decl").filter(({ prop }) => PROPERTIES.test(prop));
  return Array.from(
    Map.groupBy(declarations, ({ important }) => (important ? IMPORTANT : 0)),
    ([more, some]) => ({
      steps,
      weight: weight + more,
      style: Object.fromEntries(some.map(({ prop, value }) => [prop, value.trim().slice(0, LONGEST_VALUE)])),
    }),
  );
}

export class Styles {
  /** By the last name in their selector. */
  readonly #rules = new Map<string, Rule[]>();
  readonly #inline = new Map<string, Rule[]>();
  #work = 0;
  #count = 0;

  /** Every rule may have to be tried on every ancestor of every element. */
  get isPastLimit(): boolean {
    return this.#work > LIMITS.styleMatches;
  }

  addSheet(css: string): void {
    this.#addNodes(parse(css.replace(/<!--|-->/g, "")).nodes);
  }

  styleOf(element: StyledElement, inline: string | undefined): Style {
    const rules = element.names.flatMap((name) => this.#rules.get(name) ?? []);
    const matching = rules.filter(({ steps }) => this.#matches(steps, element));
    if (inline) matching.push(...this.#inline.getOrInsertComputed(inline, inlineRules));
    return matching.sort((a, b) => a.weight - b.weight).reduce((all, { style }) => Object.assign(all, style), {});
  }

  #addNodes(nodes: ChildNode[]): void {
    for (const node of nodes) {
      if (node.type === "atrule" && node.name === "media" && /^(?:screen|all)$/.test(node.params)) {
        this.#addNodes(node.nodes?.filter(({ type }) => type === "rule") ?? []);
      }
      if (node.type !== "rule") continue;
      const blocks = rulesOf(node, [], 0);
      for (const selector of node.selectors.filter((one) => SIMPLE_SELECTOR.test(one))) {
        const steps = (selector.match(/[^\s>]+/g) ?? []).map((step) => step.split(/(?=[.#])/)).reverse();
        // Of two rules that weigh the same, the later one wins.
        const own = steps.flat().reduce((sum, name) => sum + weightOf(name), ++this.#count / 1e9);
        const rules = this.#rules.getOrInsert(steps[0]?.at(-1) ?? "", []);
        for (const { style, weight } of blocks) rules.push({ steps, style, weight: own + weight });
      }
    }
  }

  #matches(steps: string[][], element: StyledElement): boolean {
    let step = 0;
    for (let at: StyledElement | undefined = element; at && step < steps.length; at = at.parent) {
      const { names } = at;
      this.#work += names.length;
      if (this.isPastLimit) return false;
      if (steps[step].every((name) => names.includes(name))) step++;
      else if (step === 0) return false;
    }
    return step === steps.length;
  }
}

function inlineRules(declarations: string): Rule[] {
  return rulesOf(parse(declarations), [], INLINE);
}
