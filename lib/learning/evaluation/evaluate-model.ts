import type { Abbreviation, Annotator } from "../../language/annotate/abbreviation.ts";
import { PLAIN_WORD } from "../../language/lexicon/lexicon.ts";
import { shortFormKey } from "../../language/lexicon/short-form.ts";
import { overlaps } from "../../language/text/span.ts";
import type { LabelledDocument } from "../training/labelled-samples.ts";
import { type Calibration, calibrate } from "./calibration.ts";
import { judgeDocument } from "./document-scores.ts";
import { closedSenses, type GoldSample } from "./gold-senses.ts";
import { type ScoredSample, type SenseScores, type Share, scoreOutcomes, shareOf } from "./sample-scores.ts";
import type { AcceptedSense } from "./sense-list.ts";

export interface ModelScores extends SenseScores {
  /** Of the labelled mentions, those marked `resolved`. */
  resolvedShare: Share;
  /** Of the mentions marked `resolved`, those that are right. */
  resolvedRight: Share;
  calibration: Calibration;
}

/** `accuracy` is the open figure: the first choice among all the senses that the model knows. */
export interface ModelSampleScores extends ModelScores {
  /** Finley's protocol: the first choice among the short form's common labelled senses. */
  closed: Share;
}

/** `accuracy` is the total figure: found and rightly expanded. */
export interface ModelDocumentScores extends ModelScores {
  documents: number;
  recall: Share;
  precision: Share;
}

export interface ModelEvaluation {
  modelVersion: string;
  samples?: ModelSampleScores;
  documents?: ModelDocumentScores;
}

interface Answer {
  found?: Abbreviation;
  right: boolean;
}

export interface LabelledData {
  samples: readonly GoldSample[];
  documents: readonly LabelledDocument[];
  listed: readonly AcceptedSense[];
}

/** `knownCuis` are the model's, and decide which labelled CUIs count as seen. */
export function evaluateModel(
  annotator: Annotator,
  labelled: LabelledData,
  knownCuis: ReadonlySet<string>,
): ModelEvaluation {
  return {
    modelVersion: annotator.modelVersion,
    ...(labelled.samples.length > 0 && { samples: scoreSamples(annotator, labelled, knownCuis) }),
    ...(labelled.documents.length > 0 && { documents: scoreDocuments(annotator, labelled.documents, knownCuis) }),
  };
}

function scoreSamples(
  annotator: Annotator,
  { samples, listed }: LabelledData,
  known: ReadonlySet<string>,
): ModelSampleScores {
  const closedOf = closedSenses(samples, listed);
  const answers = samples.map((sample) => {
    const { text, section, documentType, accepts } = sample;
    const mentions = annotator.annotate(text, { alternatives: "all", section, documentType });
    const found = mentions.find((mention) => overlaps(mention, sample));
    if (!found) return { sample, right: accepts(PLAIN_WORD), closed: accepts(PLAIN_WORD) };
    const ranked = [found, ...(found.alternatives ?? [])].map(({ expansion }) => expansion);
    const isCommon = closedOf.get(shortFormKey(sample.shortForm));
    return { sample, found, right: accepts(ranked[0]), closed: accepts(ranked.find((wording) => isCommon?.(wording))) };
  });
  return {
    ...scoreOutcomes(answers.map((answer) => toOutcome(answer.sample, answer, known))),
    closed: shareOf(answers, ({ closed }) => closed),
    ...scoreConfidence(answers, answers),
  };
}

function scoreDocuments(
  annotator: Annotator,
  documents: readonly LabelledDocument[],
  known: ReadonlySet<string>,
): ModelDocumentScores {
  const judged = documents.map((document) => {
    const { text, section, documentType } = document;
    return { text, ...judgeDocument(document, annotator.annotate(text, { section, documentType })) };
  });
  const outcomes = judged.flatMap(({ text, required }) =>
    required.map((answer) => {
      const { start, end, expansions, cuis } = answer.span;
      return toOutcome({ shortForm: text.slice(start, end), sense: expansions[0] ?? "", cuis }, answer, known);
    }),
  );
  const required = judged.flatMap((document) => document.required);
  const reported = judged.flatMap((document) => document.reported);
  return {
    documents: documents.length,
    recall: shareOf(required, ({ found }) => found),
    precision: shareOf(reported, ({ real }) => real),
    ...scoreOutcomes(outcomes),
    ...scoreConfidence(required, reported),
  };
}

function toOutcome(
  { shortForm, sense, cuis }: Pick<ScoredSample, "shortForm" | "sense" | "cuis">,
  { found, right }: Answer,
  known: ReadonlySet<string>,
): ScoredSample {
  const seen = cuis && (cuis.length === 0 || known.has(cuis[0]));
  return { shortForm, sense, cuis, seen, right, answer: found?.expansion, answerCui: found?.cui };
}

function scoreConfidence(required: Answer[], reported: Answer[]): Omit<ModelScores, keyof SenseScores> {
  const isResolved = ({ found }: Answer): boolean => found?.status === "resolved";
  return {
    resolvedShare: shareOf(required, isResolved),
    resolvedRight: shareOf(reported.filter(isResolved), ({ right }) => right),
    calibration: calibrate(
      reported.flatMap(({ found, right }) => (found?.expansion ? [{ confidence: found.confidence, right }] : [])),
    ),
  };
}
