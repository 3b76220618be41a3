import { PLAIN_WORD } from "../../language/lexicon/lexicon.ts";
import { findSense, type KnownSense } from "../../language/lexicon/same-sense.ts";
import type { Tokens } from "../../language/text/tokens.ts";

type SenseLabel = { kind: "wording"; wording: string } | { kind: "not-an-abbreviation" } | { kind: "skip" };

const NOT_AN_ABBREVIATION = /^(?:GENERAL ENGLISH|NAME|\(word\)|[Nn]ot an abbreviation)$/;
const UNSURE = /^UNSURED? SENSE$/i;
/** CASI writes a mistyped short form as "dorsalis pedis:DP" or "MISTAKE:abduction". */
const MISTYPED = /^MISTAKE:|(?<=[\p{Ll})\d]):\p{L}[\p{L}\d]{1,5}$/gu;

/** Reads a sense label, with CASI's conventions: "(stage) IB" is the wording "stage IB". A verbatim label has none. */
export function interpretSense(label: string, verbatim?: boolean): SenseLabel {
  const written = label.trim();
  if (verbatim) return { kind: "wording", wording: written };
  if (NOT_AN_ABBREVIATION.test(written)) return { kind: "not-an-abbreviation" };
  const wording = written
    .replace(MISTYPED, "")
    .replace(/(?<=^|\s)\(([^()]*)\)(?=\s|$)/g, "$1")
    .replace(/\s+/g, " ");
  return UNSURE.test(written) || wording === "" ? { kind: "skip" } : { kind: "wording", wording };
}

/** Whether a reading is the labelled sense. Audits and the gate both judge by this. */
export function isLabelledSense(
  reading: KnownSense,
  { sense, wordings = [], cuis, verbatim }: { sense: string; verbatim?: boolean; wordings?: string[]; cuis?: string[] },
  tokens?: Tokens,
): boolean {
  const label = interpretSense(sense, verbatim);
  const named = label.kind === "wording" ? [label.wording, ...wordings] : [PLAIN_WORD];
  return findSense([reading], named, cuis?.[0], tokens) === 0;
}
