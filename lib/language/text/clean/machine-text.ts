// What a program wrote for another program. Its letters stand for nothing in the note.
import { NO_WORD, type Repair } from "./repair.ts";

const blanking = (pattern: RegExp): Repair => ({ pattern, mend: () => NO_WORD });

/** Epic's `@NAME@` and `{a list:12345}`, VistA's `{FLD:…}`, Word's `«Name»`, and those of common template engines. */
const templateFields = blanking(
  /(?<![\w@])@[A-Z][A-Z\d_]{1,40}(?:\([^()@\n]{0,80}\))?@(?![\w@])|\{\{[^{}\n]{1,80}\}\}|\$\{[^{}\n]{1,80}\}|\{(?:[^{}\n]{1,200}:\d{3,12}(?::[^{}\n]{0,200})?|FLD:[^{}\n]{1,80})\}|«\w{1,40}»|<<[A-Za-z][\w .]{0,40}>>|\[\[[A-Za-z][\w .]{0,40}\]\]|(?<![\w%])%[A-Z][A-Z_]{1,40}%/g,
);

/** The T and Z of ISO 8601. */
const timestampLetters: Repair = {
  pattern: /T(?<=\d{4}-?\d\d-?\d\dT)(?=\d\d:?\d\d)|Z(?<=\d\d:?\d\d(?:\.\d{1,9})?Z)\b/g,
  mend: () => " ",
};

const uuids = blanking(/\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/gi);

/** An accession number, SP-24-01877, and a code of three dotted parts or more whose last mixes digits and letters. */
const specimenCodes = blanking(
  /\b[A-Z]{1,4}-?\d{2,4}-\d{5,10}\b|(?<![\w.])(?:[A-Z\d]{1,8}\.){3,8}(?=[A-Z]*\d+[A-Z]+\d|[A-Z]*\d{3})[A-Z\d]{1,12}\b/g,
);

/** The system of FHIR's `value|system|code` would run on into the code, as one address. */
const codeSystems: Repair = {
  pattern: /\b(?:https?:\/\/|urn:)[^\s|]{1,200}\|/g,
  mend: () => " ",
};

export const MACHINE_TEXT: readonly Repair[] = [templateFields, timestampLetters, uuids, specimenCodes, codeSystems];
