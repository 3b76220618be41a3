/** People's corrections: those that a note carries in its extensions, and how any take the place of the model's mentions. */
import type { Abbreviation, CorrectedSpan } from "../../language/annotate/abbreviation.ts";
import { countBelow } from "../../language/text/count-below.ts";
import { overlaps, type Span } from "../../language/text/span.ts";
import { isCorrection, mentionsOf, type StoredEntry } from "../fhir/stored.ts";
import { unitCounter } from "../narrative/offsets.ts";

const byStart = (a: Span, b: Span): number => a.start - b.start;

/** `spans` are in order, and do not overlap each other. */
function overlapped<T extends Span>(spans: readonly T[], span: Span): T | undefined {
  const first = spans[countBelow(spans.length, (at) => spans[at].end <= span.start)];
  return first && overlaps(first, span) ? first : undefined;
}

/** The corrections that a note holds of this very text, also where its narratives have changed places. */
export function carriedCorrections(
  stored: readonly StoredEntry[],
  { path, text, digest }: { path: string; text: string; digest: string },
): CorrectedSpan[] {
  const ofText = stored.filter((entry) => entry.digest === digest);
  const entry = ofText.find((other) => other.path === path) ?? ofText[0];
  if (!entry) return [];
  const unitsBefore = unitCounter(text);
  const senses = entry.extensions.filter(isCorrection).flatMap((extension) => mentionsOf(extension, unitsBefore));
  const words = (entry.plainWords ?? []).map(({ offset, length }) => ({
    start: unitsBefore(offset),
    end: unitsBefore(offset + length),
  }));
  // Anyone who edits the note may have written them.
  const sound: CorrectedSpan[] = [];
  for (const span of [...senses.filter(({ expansion }) => expansion), ...words].sort(byStart)) {
    const { start, end } = span;
    const isPlaced = Number.isInteger(start) && Number.isInteger(end) && start < end && end <= text.length;
    if (isPlaced && start >= (sound.at(-1)?.end ?? 0)) sound.push(span);
  }
  return sound;
}

/** A correction displaces whatever it overlaps. Its confidence is 1, which no model claims. */
export function applyCorrections(
  text: string,
  mentions: Abbreviation[],
  corrections: readonly CorrectedSpan[],
): Abbreviation[] {
  if (corrections.length === 0) return mentions;
  const ordered = corrections.toSorted(byStart);
  const errorProne = mentions.filter((mention) => mention.errorProne);
  const kept = mentions.filter((mention) => !overlapped(ordered, mention));
  for (const { start, end, expansion, cui } of ordered) {
    if (expansion === undefined) continue;
    kept.push({
      start,
      end,
      text: text.slice(start, end),
      status: "resolved",
      expansion,
      ...(cui && { cui }),
      confidence: 1,
      ...(overlapped(errorProne, { start, end }) && { errorProne: true }),
    });
  }
  return kept.sort(byStart);
}
