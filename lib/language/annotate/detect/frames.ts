import { ABSENT } from "../../text/int-table.ts";
import * as Id from "../../text/token-ids.ts";
import type { Tokens } from "../../text/tokens.ts";

/** The kinds of neighbour, in the order of their numbers. */
export const NEIGHBOURS = ["Word", "GluedNumber", "Number", "Break", "Colon", "Comma", "Joined", "Mark"] as const;

/** ABSENT at the edge of a fragment. `joint` is the later of the neighbour and the mention's own token. */
export function neighbourKind(tokens: Tokens, token: number, joint: number): number {
  const kind = tokens.kind[token];
  if (kind <= Id.MIXED || kind === Id.OPAQUE) return 0;
  const id = tokens.id[token];
  if (kind === Id.NUMBER) return tokens.isGlued(joint) ? 1 : 2;
  if (kind === Id.BREAK || id === Id.FULL_STOP) return id === Id.EDGE ? ABSENT : 3;
  if (id === Id.COLON) return 4;
  if (id === Id.COMMA || id === Id.SEMICOLON) return 5;
  return (id === Id.HYPHEN || id === Id.SLASH) && tokens.isGlued(joint) ? 6 : 7;
}

/** The kinds of both neighbours as one number below 64, or a negative one. */
export const frameAt = (tokens: Tokens, first: number, last: number): number =>
  (neighbourKind(tokens, first - 1, first) << 3) | neighbourKind(tokens, last + 1, last + 1);

/** A set of frames, as 64 bits. */
export interface Frames {
  low: number;
  high: number;
}

export const NO_FRAME: Frames = { low: 0, high: 0 };
export const EVERY_FRAME: Frames = { low: -1, high: -1 };

export const isAmongFrames = ({ low, high }: Frames, frame: number): boolean =>
  frame >= 0 && ((frame < 32 ? low : high) & (1 << frame)) !== 0;
