import { type Share, shareOf } from "./sample-scores.ts";

/** The answers whose confidence is at least `from` and under `to`; the last bin takes in 1. */
interface CalibrationBin {
  from: number;
  to: number;
  meanConfidence: number | null;
  accuracy: Share;
}

export interface Calibration {
  bins: CalibrationBin[];
  /** The gap between confidence and accuracy, averaged over the answers bin by bin. */
  expectedError: number | null;
}

const BINS = 10;

export function calibrate(answers: readonly { confidence: number; right: boolean }[]): Calibration {
  const bins = Array.from({ length: BINS }, (_, bin): CalibrationBin => {
    const group = answers.filter(({ confidence }) => Math.min(Math.floor(confidence * BINS), BINS - 1) === bin);
    const sum = group.reduce((total, { confidence }) => total + confidence, 0);
    const meanConfidence = group.length > 0 ? sum / group.length : null;
    return { from: bin / BINS, to: (bin + 1) / BINS, meanConfidence, accuracy: shareOf(group, ({ right }) => right) };
  });
  const gap = bins.reduce(
    (total, { meanConfidence, accuracy }) => total + Math.abs(Number(meanConfidence) * accuracy.of - accuracy.right),
    0,
  );
  return { bins, expectedError: answers.length > 0 ? gap / answers.length : null };
}
