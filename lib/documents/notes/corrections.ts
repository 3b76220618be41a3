/** People's corrections: those that a note carries in its extensions, and how any take the place of the model's mentions. */
import { type Awaitable, andThen } from "../../io/awaitable.ts";
import { digestOf } from "../../io/digest.ts";
import type { Abbreviation, Annotator, CorrectedSpan } from "../../language/annotate/abbreviation.ts";
import { countBelow } from "../../language/text/count-below.ts";
import { overlaps, type Span } from "../../language/text/span.ts";
import { isCorrection, mentionsOf, type StoredEntry } from "../fhir/stored.ts";
import { type AnnotatedPassage, type Narrative, placeInPassage, placeMentions } from "../narrative/narrative.ts";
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
function applyCorrections(
  text: string,
  mentions: Abbreviation[],
  corrections: readonly CorrectedSpan[],
  annotator: Annotator,
): Abbreviation[] {
  if (corrections.length === 0) return mentions;
  const ordered = corrections.toSorted(byStart);
  const errorProne = mentions.filter((mention) => mention.errorProne);
  const kept = mentions.filter((mention) => !overlapped(ordered, mention));
  for (const { start, end, expansion, cui } of ordered) {
    if (expansion === undefined) continue;
    const codes = annotator.codesOf?.(expansion, cui);
    kept.push({
      start,
      end,
      text: text.slice(start, end),
      status: "resolved",
      expansion,
      ...(cui && { cui }),
      confidence: 1,
      basis: "correction",
      ...(codes && { codes }),
      ...(overlapped(errorProne, { start, end }) && { errorProne: true }),
    });
  }
  return kept.sort(byStart);
}

/** What is finally said of a narrative. The offsets of `mentions` and `corrections` index its own text. */
export interface Corrected {
  corrections: CorrectedSpan[];
  mentions: Abbreviation[];
  passages: AnnotatedPassage[];
}

/** Lays the corrections that the annotator knows of, and those that the note carries, over the model's reading. */
export function withCorrections(
  narrative: Narrative & { path: string; digest?: string },
  read: AnnotatedPassage[],
  annotator: Annotator,
  stored: readonly StoredEntry[],
): Awaitable<Corrected> {
  const { path, text } = narrative;
  const mentions = placeMentions(narrative, read);
  if (stored.length === 0 && !annotator.corrections) return { corrections: [], mentions, passages: read };
  const digest = narrative.digest ?? digestOf(text);
  const carried = carriedCorrections(stored, { path, text, digest });
  return andThen(annotator.corrections?.(digest, carried) ?? carried, (corrections) => {
    const passages = read.map((passage) => {
      const own = corrections.flatMap((correction) => {
        const span = placeInPassage(passage, correction);
        return span ? { ...correction, ...span } : [];
      });
      return { ...passage, mentions: applyCorrections(passage.text, passage.mentions, own, annotator) };
    });
    return { corrections, mentions: applyCorrections(text, mentions, corrections, annotator), passages };
  });
}
