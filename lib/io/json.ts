import { InputError } from "./input-error.ts";
import { countContainers } from "./json-spans.ts";
import { inFigures, LIMITS } from "./limits.ts";

/** V8 gives a position, or else quotes ten characters each side of the fault. */
function faultOffset(message: string, text: string): number {
  const position = / JSON at position (\d+)(?: \(line \d+ column \d+\))?$/.exec(message);
  if (position) return Number(position[1]);
  if (message === "Unexpected end of JSON input") return text.length;
  const quoted = /^Unexpected token '(.+?)', (\.\.\.)?"(.*)"(?:\.\.\.)? is not valid JSON$/s.exec(message);
  if (!quoted) return 0;
  return quoted[2] ? text.indexOf(quoted[3]) + 10 : Math.max(0, text.indexOf(quoted[1]));
}

function describeFault(message: string, text: string): string {
  const content = text.trimEnd();
  if (content === "") return "it is empty";
  if (/^\s*(?:```|~~~)/.test(content)) return "it has a Markdown fence; remove that line and the closing one";
  if (/^\s*(?:\/[/*]|#)/.test(content)) return "it opens with a comment; remove that";
  const offset = faultOffset(message, text);
  if (offset >= content.length) return "it ends too early";
  if (text.startsWith("}\r{", offset - 2)) return "its lines end in CR alone; save it with LF or CRLF";
  const column = offset - text.slice(0, offset).lastIndexOf("\n");
  if (!content.includes("\n")) return `syntax error at column ${column}`;
  return `syntax error at line ${text.slice(0, offset).split("\n").length}, column ${column}`;
}

/** `JSON.parse` with an error that gives the place and, unlike the engine's own, never quotes the text. */
export function parseJson(text: string, place: string): unknown {
  // Each costs fifty times its bracket in memory, and the engine does not survive running out.
  if (text.length > LIMITS.jsonContainers && countContainers(text) > LIMITS.jsonContainers) {
    throw new InputError(`${place}: more than the limit of ${inFigures(LIMITS.jsonContainers)} objects and arrays`);
  }
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InputError(`${place}: not JSON: ${describeFault((error as Error).message, text)}`);
  }
}
