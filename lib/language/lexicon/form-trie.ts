import { foldedCode } from "../text/characters.ts";
import { ABSENT, lookUp, packTable } from "../text/int-table.ts";
import { BREAK, DECIMAL, FULL_STOP, NUMBER, OPAQUE } from "../text/token-ids.ts";
import type { Tokens } from "../text/tokens.ts";
import { ANY_NUMBER } from "./short-form.ts";

/** The keys of the short forms, character by character. */
export interface FormTrie {
  trieEdges: Int32Array;
  /** For each node, the form whose key ends there, or ABSENT. */
  trieForms: Int32Array;
}

export const SPACE = 32;
const WILDCARD = ANY_NUMBER.charCodeAt(0);
/** Stands in a key for a number sign that is written, as in `#NOF`. */
export const NUMBER_SIGN = "♯";
/** A dot joins the letters of `p.o.` and `Ph.D`, but not the words of `pain.No`. */
export const LONGEST_DOTTED_PART = 2;

/** An edge holds nine bits, so a character beyond Latin-1 takes two: its high byte, marked, and then its low one. */
const edgeKey = (node: number, symbol: number): number => (node << 9) | symbol;
const WIDE = 256;

function step(edges: Int32Array, from: number, code: number): number {
  const node = code < WIDE ? from : lookUp(edges, edgeKey(from, WIDE | (code >> 8)));
  return node === ABSENT ? ABSENT : lookUp(edges, edgeKey(node, code & 255));
}

export function buildFormTrie(keys: readonly string[]): FormTrie {
  const edges = new Map<number, number>();
  const forms = [ABSENT];
  for (const [form, key] of keys.entries()) {
    let node = 0;
    for (let at = 0; at < key.length; at++) {
      const code = key.charCodeAt(at);
      for (const symbol of code < WIDE ? [code] : [WIDE | (code >> 8), code & 255]) {
        const edge = edgeKey(node, symbol);
        node = edges.get(edge) ?? forms.push(ABSENT) - 1;
        edges.set(edge, node);
      }
    }
    forms[node] = form;
  }
  return { trieEdges: packTable(edges), trieForms: Int32Array.from(forms) };
}

/** The node that a key's characters lead to, or ABSENT. */
export function findNode({ trieEdges }: FormTrie, key: string): number {
  let node = 0;
  for (let at = 0; at < key.length && node !== ABSENT; at++) node = step(trieEdges, node, key.charCodeAt(at));
  return node;
}

export const findKey = (trie: FormTrie, key: string): number => trie.trieForms[findNode(trie, key)] ?? ABSENT;

/** Some key goes on from the node with this character. */
export const goesOn = ({ trieEdges }: FormTrie, node: number, code: number): boolean =>
  node !== ABSENT && step(trieEdges, node, code) !== ABSENT;

/** Finds the short forms that start at a token. */
export class FormMatcher {
  count = 0;
  /** The matches, shortest first. Of two with one length, the literal form stands after the generative one. */
  readonly forms: number[] = [];
  readonly lastTokens: number[] = [];
  readonly #trie: FormTrie;
  readonly #tokens: Tokens;

  constructor(trie: FormTrie, tokens: Tokens) {
    this.#trie = trie;
    this.#tokens = tokens;
  }

  matchAt(token: number): void {
    this.count = 0;
    this.#consume(0, token);
  }

  #consume(from: number, token: number): void {
    const { text, start, end, id, kind } = this.#tokens;
    const edges = this.#trie.trieEdges;
    if (kind[token] === NUMBER && id[token] !== DECIMAL) this.#arrive(step(edges, from, WILDCARD), token);
    // A number sign in the text is itself, never the wildcard; "POD #3" is read past it.
    if (id[token] === WILDCARD) {
      if (from !== 0 && kind[token + 1] === NUMBER) this.#consume(from, token + 1);
      this.#arrive(step(edges, from, NUMBER_SIGN.charCodeAt(0)), token);
      return;
    }
    let node = from;
    for (let at = start[token]; at < end[token] && node !== ABSENT; at++) {
      node = step(edges, node, foldedCode[text.charCodeAt(at)]);
    }
    this.#arrive(node, token);
  }

  #arrive(node: number, token: number): void {
    if (node === ABSENT) return;
    const tokens = this.#tokens;
    const form = this.#trie.trieForms[node];
    if (form !== ABSENT) this.#record(form, token);
    let next = token + 1;
    if (tokens.id[next] === FULL_STOP && tokens.isGlued(next)) {
      if (tokens.lengthOf(token) > LONGEST_DOTTED_PART) return;
      next++;
    }
    if (tokens.kind[next] === BREAK || tokens.kind[next] === OPAQUE) return;
    const gap = tokens.start[next] - tokens.end[next - 1];
    if (gap === 0) this.#consume(node, next);
    else if (gap === 1) {
      const spaced = step(this.#trie.trieEdges, node, SPACE);
      if (spaced !== ABSENT) this.#consume(spaced, next);
    }
  }

  #record(form: number, token: number): void {
    let at = this.count++;
    for (; at > 0 && this.lastTokens[at - 1] > token; at--) {
      this.forms[at] = this.forms[at - 1];
      this.lastTokens[at] = this.lastTokens[at - 1];
    }
    this.forms[at] = form;
    this.lastTokens[at] = token;
  }
}
