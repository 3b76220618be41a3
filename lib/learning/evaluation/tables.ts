// An evaluation as tables, which the terminal and the report both show.
import type { ClassifierEvaluation, Condition, ConditionName } from "./evaluate-classifiers.ts";
import type { ModelDocumentScores, ModelEvaluation, ModelSampleScores, ModelScores } from "./evaluate-model.ts";
import type { CuiScores, SenseScores, Share } from "./sample-scores.ts";

export interface Table {
  title: string;
  headings: string[];
  rows: string[][];
  /** The columns from this one on hold figures. */
  firstFigure: number;
  /** Its rows are ranked, so the first few can stand for it. */
  ranked?: true;
}

interface Headline {
  name: string;
  share: Share;
  meaning: string;
}

/** The scores on one kind of labelled data. */
export interface ModelPart {
  title: string;
  headlines: Headline[];
  scores: ModelScores;
}

const CONDITIONS: Record<ConditionName, string> = {
  "train-test": "train, then test",
  "cv-labelled": "CV on A",
  "harvested-labelled": "train B, test A",
  "labelled-harvested": "train A, test B",
  "cv-harvested": "CV on B",
};
const CUI_ROWS: Record<keyof CuiScores, string> = {
  seen: "seen",
  unseen: "unseen",
  cuiLess: "CUI-less",
  withCui: "with a CUI",
  all: "all",
};

export const formatShare = (value: number | null | undefined): string => value?.toFixed(3) ?? "-";

export function modelParts({ samples, documents }: ModelEvaluation): ModelPart[] {
  return [...(samples ? [samplesPart(samples)] : []), ...(documents ? [documentsPart(documents)] : [])];
}

function samplesPart(scores: ModelSampleScores): ModelPart {
  const headlines = [
    { name: "open", share: scores.accuracy, meaning: "the first choice is right" },
    { name: "closed", share: scores.closed, meaning: "the first choice among common senses is right" },
    ...resolvedHeadlines(scores),
  ];
  return { title: `Samples: ${scores.accuracy.of}`, headlines, scores };
}

function documentsPart(scores: ModelDocumentScores): ModelPart {
  const headlines = [
    { name: "recall", share: scores.recall, meaning: "labelled abbreviations that were found" },
    { name: "precision", share: scores.precision, meaning: "mentions found that are abbreviations" },
    { name: "total", share: scores.accuracy, meaning: "found and rightly expanded" },
    ...resolvedHeadlines(scores),
  ];
  return { title: `Documents: ${scores.documents}`, headlines, scores };
}

function resolvedHeadlines({ resolvedShare, resolvedRight }: ModelScores): Headline[] {
  return [
    { name: "resolvedShare", share: resolvedShare, meaning: "marked resolved" },
    { name: "resolvedRight", share: resolvedRight, meaning: "marked resolved and right, of those marked" },
  ];
}

export function headlineTable({ title, headlines }: ModelPart): Table {
  const rows = headlines.map(({ name, share, meaning }) => [
    name,
    meaning,
    `${share.right}/${share.of}`,
    formatShare(share.value),
  ]);
  return { title, headings: ["figure", "meaning", "count", "share"], rows, firstFigure: 2 };
}

export function calibrationTable({ calibration }: ModelScores): Table {
  const rows = calibration.bins
    .filter(({ accuracy }) => accuracy.of > 0)
    .map(({ from, to, meanConfidence, accuracy }) => [
      `${from.toFixed(1)} to ${to.toFixed(1)}`,
      String(accuracy.of),
      formatShare(meanConfidence),
      formatShare(accuracy.value),
    ]);
  const title = `Calibration (expected error ${formatShare(calibration.expectedError)})`;
  return { title, headings: ["confidence", "answers", "mean confidence", "accuracy"], rows, firstFigure: 1 };
}

/** `suffix` says whose scores they are, where there are several. */
export function detailTables({ cui, abbreviations, confusions }: SenseScores, suffix = ""): Table[] {
  const cuiRows = Object.entries(cui ? CUI_ROWS : {}).map(([key, label]) => {
    const { strict, relaxed } = (cui as CuiScores)[key as keyof CuiScores];
    return [label, String(strict.of), formatShare(strict.value), formatShare(relaxed.value)];
  });
  const tables: Table[] = [
    {
      title: `CUI accuracy${suffix}`,
      headings: ["CUI", "mentions", "strict", "relaxed"],
      rows: cuiRows,
      firstFigure: 1,
    },
    {
      title: `Top confusions${suffix}`,
      headings: ["abbreviation", "label", "answer", "count"],
      rows: confusions.map(({ shortForm, sense, answer, count }) => [
        shortForm,
        sense,
        answer ?? "(none)",
        String(count),
      ]),
      firstFigure: 3,
      ranked: true,
    },
    {
      title: `Accuracy per abbreviation${suffix}`,
      headings: ["abbreviation", "senses", "mentions", "errors", "accuracy"],
      rows: abbreviations.map(({ shortForm, senses, accuracy: { right, of, value } }) => [
        shortForm,
        ...[senses, of, of - right].map(String),
        formatShare(value),
      ]),
      firstFigure: 1,
      ranked: true,
    },
  ];
  return tables.filter(({ rows }) => rows.length > 0);
}

/** Finley's Tables 1 to 3, then the details of the best classifier in the first condition and of Zweigenbaum's. */
export function classifierTables({ conditions, harvest, gaps, cuiSource }: ClassifierEvaluation): Table[] {
  const [first] = conditions;
  const scored = Object.entries(first.scores);
  const row = (name: string, cell: (condition: Condition) => string): string[] => [name, ...conditions.map(cell)];
  const corpora =
    harvest && `. A is labelled; B is harvested, with ${harvest.sensesFound} of ${harvest.senses} common senses`;
  const accuracy: Table = {
    title: `Accuracy${corpora ?? ""}`,
    headings: row("classifier", ({ name }) => CONDITIONS[name]),
    rows: [
      ...scored.map(([name]) =>
        row(name, ({ scores }) => formatShare(scores[name as keyof typeof scores]?.accuracy.value)),
      ),
      row("majority", ({ majority }) => formatShare(majority)),
      row("chance", ({ chance }) => formatShare(chance)),
      row("samples tested", ({ samples }) => String(samples)),
    ],
    firstFigure: 1,
  };
  const [best] = scored.reduce((a, b) => (b[1].accuracy.right > a[1].accuracy.right ? b : a));
  const details = scored
    .filter(([name]) => name === best || name === "maxent")
    .flatMap(([name, scores]) => detailTables(scores, `: ${name}, ${CONDITIONS[first.name]}`))
    .map((table) =>
      cuiSource === "lexicon" && table.headings[0] === "CUI"
        ? { ...table, title: `${table.title}, against the lexicon's CUIs` }
        : table,
    );
  return [accuracy, ...(gaps ? [gapTable(gaps)] : []), ...details];
}

function gapTable({ classifier, rows }: NonNullable<ClassifierEvaluation["gaps"]>): Table {
  return {
    title: `Abbreviations on which ${classifier} loses ten points or more when trained on B`,
    headings: ["abbreviation", "senses", "trained on B", "trained on A", "gap"],
    rows: rows.map(({ shortForm, senses, harvested, supervised }) => [
      shortForm,
      String(senses),
      ...[harvested, supervised, supervised - harvested].map(formatShare),
    ]),
    firstFigure: 1,
    ranked: true,
  };
}
