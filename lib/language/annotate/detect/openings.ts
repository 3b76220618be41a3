import { findNode, goesOn, LONGEST_DOTTED_PART, SPACE } from "../../lexicon/form-trie.ts";
import { CONTINUES_FORM, type Model, ORDINARY } from "../../model/model.ts";
import { foldText } from "../../text/characters.ts";
import { ABSENT } from "../../text/int-table.ts";
import { ownCopy } from "../../text/remembering.ts";
import { BREAK, COMMA, FIRST_WORD, FULL_STOP, MARK, MIXED, UPPER } from "../../text/token-ids.ts";
import type { Tokens } from "../../text/tokens.ts";
import type { Form, Forms } from "./forms.ts";
import { EVERY_FRAME, type Frames, frameAt, isAmongFrames, NO_FRAME } from "./frames.ts";
import type { Priors } from "./priors.ts";

/** What the lexicon has for one word in one letter case. Its frames are those in which it is surely a plain word. */
export interface Opening extends Frames {
  hash: number;
  written: string;
  /** Where its letters lead in the trie, and whether a form goes on from there with a space. */
  node: number;
  isSpaced: boolean;
  /** The form that is just this word. */
  form: Form | undefined;
  priors: Priors | null;
  /** A plural shares its singular's id. */
  sibling: Opening | undefined;
}

const NUMBER_SIGN = 35;
const KINDS = UPPER + 1;

/** Remembers the words that have been met, since most mentions are one word and need no walk through the trie. */
export class Openings {
  readonly #model: Model;
  readonly #tokens: Tokens;
  readonly #forms: Forms;
  /** By word id and kind: a place in `openings`. */
  readonly #places: Int32Array;
  readonly #openings: (Opening | undefined)[] = [undefined];

  constructor(model: Model, tokens: Tokens, forms: Forms) {
    this.#model = model;
    this.#tokens = tokens;
    this.#forms = forms;
    this.#places = new Int32Array(KINDS * model.wordFlags.length);
  }

  /** For a known word in small letters, title case or capitals that opens no longer form here. */
  aloneAt(token: number): Opening | undefined {
    const { id, kind, hash } = this.#tokens;
    if (kind[token] > UPPER || id[token] < FIRST_WORD) return undefined;
    let opening = this.#openings[this.#places[KINDS * id[token] + kind[token]]];
    while (opening && opening.hash !== hash[token]) opening = opening.sibling;
    opening ??= this.#learn(token);
    return this.#standsAlone(token, opening) ? opening : undefined;
  }

  /** Most mentions of an everyday word, such as `in`, are passed over at once. */
  isPlain(token: number): boolean {
    const opening = this.aloneAt(token);
    if (!opening) return false;
    return (opening.low & opening.high) === -1 || isAmongFrames(opening, frameAt(this.#tokens, token, token));
  }

  #standsAlone(token: number, { node, isSpaced }: Opening): boolean {
    const { id, kind, start, end } = this.#tokens;
    let next = token + 1;
    if (start[next] === end[token] && id[next] === FULL_STOP) {
      if (end[token] - start[token] > LONGEST_DOTTED_PART) return true;
      next++;
    }
    if (start[next] !== end[next - 1])
      return !isSpaced || (kind[next] <= MIXED && !(this.#model.wordFlags[id[next]] & CONTINUES_FORM));
    if (kind[next] === BREAK || id[next] === COMMA) return true;
    return kind[next] === MARK && id[next] > NUMBER_SIGN && !goesOn(this.#model, node, id[next]);
  }

  #learn(token: number): Opening {
    const [model, tokens] = [this.#model, this.#tokens];
    const written = ownCopy(tokens.slice(token));
    const isOrdinary = (model.wordFlags[tokens.id[token]] & ORDINARY) !== 0;
    const node = findNode(model, foldText(written));
    const index = model.trieForms[node] ?? ABSENT;
    const form = index === ABSENT ? undefined : this.#forms.get(index);
    const priors = form ? this.#forms.priorsOf(form, written, isOrdinary) : null;
    const { low, high } = isOrdinary ? plainFrames(priors) : NO_FRAME;
    const place = KINDS * tokens.id[token] + tokens.kind[token];
    const sibling = this.#openings[this.#places[place]];
    const isSpaced = goesOn(model, node, SPACE);
    const opening = { hash: tokens.hash[token], low, high, isSpaced, form, priors, written, node, sibling };
    this.#places[place] = this.#openings.push(opening) - 1;
    return opening;
  }
}

function plainFrames(priors: Priors | null): Frames {
  if (!priors || priors.certain === priors.word) return EVERY_FRAME;
  let shortcut = priors.shortcut;
  while (shortcut && shortcut.candidate !== priors.word) shortcut = shortcut.next;
  return shortcut ?? NO_FRAME;
}
