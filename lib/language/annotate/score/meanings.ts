import { NO_WORDS } from "./sense-table.ts";

/** By token, the two words that a clear abbreviation there stands for. `head` is 0 at every other token. */
export class Meanings {
  head: Int32Array = new Int32Array(1024);
  second: Int32Array = new Int32Array(1024);

  /** Makes room for so many tokens, none of which has a meaning. */
  restart(size: number): this {
    if (size <= this.head.length) this.head.fill(0, 0, size);
    else [this.head, this.second] = [new Int32Array(2 * size), new Int32Array(2 * size)];
    return this;
  }

  /** Of a form such as `c/o`, the first token has the meaning. */
  set(first: number, last: number, head: number, second: number): void {
    this.head[first] = head;
    this.second[first] = second;
    for (let inner = first + 1; inner <= last; inner++) this.head[inner] = NO_WORDS;
  }

  /** The word that speaks for a token which has this id. */
  wordAt(token: number, id: number): number {
    return Math.max(0, this.head[token] || id);
  }
}
