// Scores whole documents: finding the abbreviations counts as well as expanding them.
import type { Abbreviation } from "../../language/annotate/abbreviation.ts";
import { acceptorOf } from "../../language/lexicon/same-sense.ts";
import { overlaps, type Span } from "../../language/text/span.ts";
import type { LabelledDocument, LabelledSpan } from "../training/labelled-samples.ts";

interface JudgedDocument {
  /** Each required span, and the first mention found on it. */
  required: { span: LabelledSpan; found?: Abbreviation; right: boolean }[];
  /** Each mention found, but for those on optional spans and, in a partial document, on no span. */
  reported: { found: Abbreviation; real: boolean; right: boolean }[];
}

/** Readings multiply with each span under one mention, so only this many are tried. */
const MOST_READINGS = 5000;

/** A mention may be a little wider than its label, as "q6h" is than "q", but not take in other words. */
const MOST_STRAY_CHARACTERS = 4;

/** Each run of spans and mentions that overlap is judged by itself, which keeps a long document's time linear. */
export function judgeDocument(document: LabelledDocument, mentions: readonly Abbreviation[]): JudgedDocument {
  const runs: { spans: LabelledSpan[]; mentions: Abbreviation[] }[] = [];
  let reach = -1;
  for (const item of [...document.abbreviations, ...mentions].sort((a, b) => a.start - b.start)) {
    if (item.start >= reach) runs.push({ spans: [], mentions: [] });
    reach = Math.max(reach, item.end);
    if ("expansions" in item) runs[runs.length - 1].spans.push(item);
    else runs[runs.length - 1].mentions.push(item);
  }
  const judged = runs.map((run) => judgeRun(document, run.spans, run.mentions));
  return { required: judged.flatMap((run) => run.required), reported: judged.flatMap((run) => run.reported) };
}

function judgeRun(document: LabelledDocument, spans: LabelledSpan[], mentions: Abbreviation[]): JudgedDocument {
  const fitting = mentions.filter((mention) => strayCharacters(mention, spans) <= MOST_STRAY_CHARACTERS);
  const required = spans
    .filter(({ optional }) => !optional)
    .map((span) => {
      const over = fitting.filter((mention) => overlaps(mention, span));
      const under = spans.filter((other) => over.some((mention) => overlaps(mention, other)));
      return { span, found: over.at(0), right: over.length > 0 && readAlike(document.text, over, span, under) };
    });
  const reported: JudgedDocument["reported"] = [];
  for (const found of mentions) {
    const under = fitting.includes(found) ? spans.filter((span) => overlaps(span, found)) : [];
    const on = required.find(({ span }) => under.includes(span));
    // Where one span was found in pieces, the first piece stands for all.
    if (on?.found === found) reported.push({ found, real: true, right: on.right });
    else if (!document.partial && under.length === 0) {
      reported.push({ found, real: false, right: false });
    }
  }
  return { required, reported };
}

function strayCharacters(mention: Abbreviation, spans: LabelledSpan[]): number {
  const under = spans.filter((span) => overlaps(span, mention));
  const places = Array.from(mention.text.matchAll(/[\p{L}\p{N}]/gu), ({ index }) => mention.start + index);
  return places.filter((place) => !under.some(({ start, end }) => start <= place && place < end)).length;
}

/** Labeller and annotator may cut a stretch differently ("mg/dL" whole or in two), so the stretch is read out both ways. */
function readAlike(text: string, mentions: Abbreviation[], span: LabelledSpan, spans: LabelledSpan[]): boolean {
  if (mentions.some(({ expansion }) => !expansion)) return false;
  if (acceptorOf(span.expansions)(mentions.map(({ expansion }) => expansion).join(" "))) return true;
  const all = [...mentions, ...spans];
  const stretch = { start: Math.min(...all.map(({ start }) => start)), end: Math.max(...all.map(({ end }) => end)) };
  const given = mentions.map(({ start, end, expansion = "" }) => ({ start, end, expansions: [expansion] }));
  return readings(text, stretch, given).some(acceptorOf(readings(text, stretch, spans)));
}

function readings(text: string, stretch: Span, parts: LabelledSpan[]): string[] {
  let heads = [""];
  let at = stretch.start;
  for (const { start, end, expansions, optional } of parts) {
    const between = text.slice(at, start);
    const gaps = between === "/" ? [between, "per"] : [between];
    const wordings = optional ? [...expansions, text.slice(start, end)] : expansions;
    heads = heads
      .flatMap((head) => gaps.flatMap((gap) => wordings.map((wording) => `${head} ${gap} ${wording}`)))
      .slice(0, MOST_READINGS);
    at = end;
  }
  return heads.map((head) => `${head} ${text.slice(at, stretch.end)}`);
}
