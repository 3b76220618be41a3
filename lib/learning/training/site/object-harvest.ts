// The harvests of labelled samples and of lexicons. Notes have `NoteHarvester`.
import { isLocalReference } from "../../../documents/fhir/subject.ts";
import { shortFormKey } from "../../../language/lexicon/short-form.ts";
import type { SiteLexicon } from "../../../language/lexicon/site-lexicon.ts";
import { type Model, readFormRecords } from "../../../language/model/model.ts";
import { isPlain } from "../draft-lexicon.ts";
import { interpretSense, type LabelledSample } from "../labelled-samples.ts";
import type { Harvest, LabelledRow } from "./harvest.ts";
import { mayNameSomeone } from "./own-wording.ts";
import { numberFor, patientDigest } from "./patients.ts";

/** The characters kept on each side of a labelled mention: as many as its topic is read from. */
const LABEL_REACH = 1200;

/** For a note that names no patient, the review page gives a digest of its text, or gave a reference that is local. */
function patientOf({ patient, place, text }: LabelledSample): number {
  const isStandIn = place && patient !== undefined && (/^[\da-f]{64}$/.test(patient) || isLocalReference(patient));
  return isStandIn ? patientDigest(undefined, patient) : patientDigest(patient, text);
}

function rowOf(sample: LabelledSample): LabelledRow {
  const { shortForm, sense, text, start, end, verbatim, cuis, wordings, section, documentType } = sample;
  // A label's span may take in a bracket or a comma.
  const inside = text.slice(start, end).toLowerCase().indexOf(shortForm.toLowerCase());
  const [first, last] = inside < 0 ? [start, end] : [start + inside, start + inside + shortForm.length];
  const from = Math.max(0, first - LABEL_REACH);
  const kept = Buffer.from(text.slice(from, last + LABEL_REACH)).toString();
  const patient = patientOf(sample);
  const row = {
    sense,
    text: kept,
    start: first - from,
    end: last - from,
    verbatim,
    cuis,
    wordings,
    section,
    documentType,
    patient,
    ...((sample.isCorrection || mayNameSomeone(sample)) && { isCorrection: true }),
  };
  return {
    ...row,
    rank: numberFor([patient, sense, row.start, kept].join("\n")),
    source: numberFor(JSON.stringify(row)),
  };
}

/** Adds labelled samples to a harvest, except audits and those that `holdsBack` claims. */
export async function harvestLabelled(
  harvest: Harvest,
  samples: AsyncIterable<LabelledSample> | Iterable<LabelledSample>,
  holdsBack?: (sample: LabelledSample) => boolean,
): Promise<void> {
  for await (const sample of samples) {
    const isDeidentified = sample.text.slice(sample.start, sample.end).includes("_%#");
    if (sample.audit || isDeidentified || interpretSense(sample.sense).kind === "skip" || holdsBack?.(sample)) continue;
    const row = rowOf(sample);
    harvest.counts.labelled++;
    harvest.labelled.offer(shortFormKey(row.text.slice(row.start, row.end)), row.rank, row.source, () => row);
  }
}

/** Adds the senses of a spreadsheet, the Meta-Inventory or LRABR to a harvest. */
export async function harvestLexicon(
  harvest: Harvest,
  lexicon: Exclude<SiteLexicon, { kind: "mrconso" }>,
): Promise<void> {
  for await (const entry of lexicon.entries) harvest.list({ ...entry, isBulk: lexicon.kind !== "spreadsheet" });
}

/** Adds to a harvest what MRCONSO says of each sense of the search model. */
export async function harvestConcepts(
  harvest: Harvest,
  lexicon: Extract<SiteLexicon, { kind: "mrconso" }>,
  search: Model,
): Promise<void> {
  harvest.useBasis(search.version);
  const senses = readFormRecords(search).flatMap((form) => form.senses.filter((sense) => !isPlain(sense)));
  for (const [n, check] of (await lexicon.checkCuis(senses)).entries()) {
    if (check.verdict !== "not-found")
      harvest.check({ ...check, expansion: senses[n].expansion, given: senses[n].cui });
  }
}
