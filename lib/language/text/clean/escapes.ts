// What an interface left in a text that should have been plain.
import { BASE_LENGTH, roleOfSuperscript } from "../superscripts.ts";
import { type Repair, textAfter, textBefore } from "./repair.ts";

const HL7_DELIMITERS: Record<string, string> = { F: "|", S: "^", T: "&", R: "~", E: "\\" };

/** HL7 v2.5.1 §2.7. Highlighting, indents and changes of character set show nothing. */
const hl7Escapes: Repair = {
  pattern:
    /\\(?:([FSTRE])|X((?:[\dA-Fa-f]{2}){1,40})|(\.(?:br|ce|sp ?\+?\d*))|[HN]|\.(?:fi|nf|(?:in|ti|sk) ?[+-]?\d*)|[CM][\dA-F]{4,6}|Z\w{1,20})\\/gi,
  mend({ 0: written, 1: delimiter, 2: hex, 3: lineEnd }) {
    // Only the commands with a dot are met in either case: `\r\` and `\n\` open line ends.
    if (/^\\[a-z]/.test(written)) return undefined;
    if (hex) return Buffer.from(hex, "hex").toString("latin1");
    return delimiter ? HL7_DELIMITERS[delimiter] : lineEnd ? "\n" : " ";
  },
};

/** A string that was escaped for JSON once too often, or saved by Excel. */
const stringEscapes: Repair = {
  pattern: /\\{1,2}(?:([nrt])|u([\dA-Fa-f]{4})|([/"]))|_x(00[01][\dA-F])_/g,
  mend(match) {
    const [, letter, code = match[4], mark] = match;
    if (!letter) return mark ?? String.fromCharCode(Number.parseInt(code, 16));
    const before = textBefore(match, 60);
    // Some type d\t for d/t. A path has a drive or a server before it.
    const isSlash = /(?<![\w\\/])[a-z]$/i.test(before) && /^(?: |$)/.test(textAfter(match, 1));
    const isPath = /\b[C-HU-Z]:(?:\\\S*)?$/.test(before) && /^[a-z]/.test(textAfter(match, 1));
    return isSlash ? `/${letter}` : isPath ? undefined : letter === "t" ? "\t" : "\n";
  },
};

/** What a terminal takes for a colour or a move of the cursor. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: it opens each such code
const terminalCodes: Repair = { pattern: /\x1b\[[\d;]{0,20}[A-Za-z]/g, mend: () => "" };

const INLINE_TAGS = "a|b|i|u|em|strong|span|font|sub|sup|small|big|mark|ins|abbr|content|o:p";
const BLOCK_TAGS =
  `p|br|hr|div|h[1-6]|[oud]l|li|d[dt]|table|thead|tbody|tfoot|tr|caption|col|colgroup|pre|center|blockquote|img
|html|head|body|meta|section|paragraph|list|item|text`.replace("\n", "");
const ATTRIBUTES = `(?:\\s+[\\w:-]+=(?:"[^"<>]*"|'[^'<>]*'|[^\\s"'<>]+)){0,20}\\s*`;

/** Elements whose content a reader does not see, or sees struck out. */
const unreadElements: Repair = {
  pattern: new RegExp(
    `<(style|script|title|del|s|strike)${ATTRIBUTES}>(?:[^<]|</?(?:b|i|u|em|strong)>){0,5000}</\\1>|<!--[^<>]*-->|<!doctype[^<>]*>`,
    "gi",
  ),
  mend: () => " ",
};

const superscriptTags: Repair = {
  pattern: /<sup>([^<>]{1,40})<\/sup>/gi,
  mend(match) {
    const role = roleOfSuperscript(textBefore(match, BASE_LENGTH), match[1]);
    return role === "footnote" ? " " : undefined;
  },
};

/** Only HTML's own names count, so that "HR <60 and BP >90" stays. */
const tags: Repair = {
  pattern: new RegExp(`</?(?:(${INLINE_TAGS})|(t[dh])|${BLOCK_TAGS})${ATTRIBUTES}/?>`, "gi"),
  mend: ({ 1: inline, 2: cell }) => (inline ? "" : cell ? "\t" : "\n"),
};

const ENTITIES = new Map(
  Object.entries({
    ...{ nbsp: " ", ensp: " ", emsp: " ", thinsp: " ", shy: "\u00ad", amp: "&", lt: "<", gt: ">", le: "≤", ge: "≥" },
    ...{ quot: '"', apos: "'", lsquo: "‘", rsquo: "’", ldquo: "“", rdquo: "”", ndash: "–", mdash: "—", hellip: "…" },
    ...{ micro: "µ", mu: "µ", deg: "°", plusmn: "±", times: "×", sup2: "²", sup3: "³", frac12: "½", bull: "•" },
    ...{ middot: "·", reg: "®", copy: "©", trade: "™", alpha: "α", beta: "β", eacute: "é", rarr: "→" },
  }),
);

/** Only listed names count, since "H&P;" is no entity. They are often escaped twice. */
const entities: Repair = {
  pattern: new RegExp(`&(?:amp;)?(?:(${[...ENTITIES.keys()].join("|")})|#(\\d{1,5})|#x([\\da-f]{1,4}));`, "gi"),
  mend: ({ 1: name, 2: decimal, 3: hex }) =>
    name ? ENTITIES.get(name.toLowerCase()) : String.fromCharCode(Number(decimal ?? `0x${hex}`)),
};

export const ESCAPES: readonly Repair[] = [
  hl7Escapes,
  stringEscapes,
  terminalCodes,
  unreadElements,
  superscriptTags,
  tags,
  entities,
];
