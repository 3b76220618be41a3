import { childSpans, skipSpace } from "../../io/json-spans.ts";
import { compactJson } from "../../io/json-text.ts";
import type { Emit } from "../../io/utf8-parts.ts";
import type { Change, Patch } from "./patch.ts";

/** Prints a value to stand after `lead`, the white space before its neighbours, so that it looks like them. */
function printValue(value: unknown, lead: string, indent: string): string {
  const lineStart = lead === "" ? -1 : lead.lastIndexOf("\n");
  if (lineStart < 0) return compactJson(value);
  const lineBreak = lead.slice(lineStart - Number(lead[lineStart - 1] === "\r"));
  // Given a string to find, `replaceAll` builds its result from two small strings for each line.
  return JSON.stringify(value, null, indent).replace(/\n/g, lineBreak);
}

/** Emits what `within` or `drop` makes of the object or array that opens at `open`. Returns its end. Additions go last. */
function rewrite(
  source: string,
  open: number,
  change: Exclude<Change, { set: unknown }>,
  indent: string,
  emit: Emit,
): number {
  const spans = childSpans(source, open);
  const tailStart = spans.at(-1)?.valueEnd ?? open + 1;
  const end = skipSpace(source, tailStart) + 1;
  const lead = spans.length > 0 ? source.slice(open + 1, skipSpace(source, open + 1)) : "";
  const patch = "within" in change ? change.within : {};
  const keys = Object.keys(patch);
  const dropped = "drop" in change ? new Set(change.drop) : undefined;
  // Of members that share a name, JSON.parse keeps the last. An index has no such twin, and a list may be long.
  const isList = source[open] === "[";
  const targets = keys.map((key) => (isList ? spans[Number(key)] : spans.findLast((span) => span.key === key)));

  // Children that stay as they are go out together, as the text from `copied` to `kept`.
  let [copied, kept] = [open, open + 1];
  let comma = "";
  for (let index = 0; index < spans.length; index++) {
    const span = spans[index];
    const own = isList || keys.includes(span.key) ? patch[span.key] : undefined;
    if (dropped?.has(index) || (own && "set" in own && own.set === undefined)) continue;
    if (span.start !== kept + comma.length) {
      emit(source.slice(copied, kept) + comma);
      copied = span.start;
    }
    if (own && (isList || targets.includes(span))) {
      emit(source.slice(copied, span.valueStart));
      if ("set" in own) emit(printValue(own.set, lead, indent));
      else rewrite(source, span.valueStart, own, indent, emit);
      copied = span.valueEnd;
    }
    kept = index + 1 < spans.length ? spans[index + 1].start - 1 : span.valueEnd;
    comma = ",";
  }
  emit(source.slice(copied, kept));
  const add = (child: string): void => {
    emit(comma + child);
    comma = ",";
  };
  keys.forEach((key, at) => {
    const own = patch[key];
    if (targets[at] || !("set" in own) || own.set === undefined) return;
    add(`${lead}"${key}":${lead === "" ? "" : " "}${printValue(own.set, lead, indent)}`);
  });
  if ("append" in change) for (const item of change.append) add(lead + printValue(item, lead, indent));
  emit(source.slice(tailStart, end));
  return end;
}

/** Applies a patch to JSON text. Key order, digits, escapes and layout stay as they are, since they are never reprinted. */
export function spliceJson(source: string, patch: Patch, emit: Emit): void {
  const open = skipSpace(source, 0);
  const firstLead = source.slice(open + 1, skipSpace(source, open + 1));
  const indent = firstLead.slice(firstLead.lastIndexOf("\n") + 1) || "  ";
  emit(source.slice(0, open));
  emit(source.slice(rewrite(source, open, { within: patch }, indent, emit)));
}
