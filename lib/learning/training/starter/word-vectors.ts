import { EigenvalueDecomposition, Matrix } from "ml-matrix";
import { extendHash, HASH_SEED } from "../../../language/text/int-table.ts";

// Levy, Goldberg and Dagan 2015: positive PMI with smoothed context counts, reduced by SVD.
// The SVD is the randomised one of Halko, Martinsson and Tropp 2011.

/** The corpus as ids, with the weight of each stretch of it. */
export interface IdStream {
  ids: Int32Array;
  stretches: { end: number; weight: number }[];
}

export interface VectorPlan {
  /** Ids below this get a vector, and serve as contexts. */
  size: number;
  dimensions: number;
  reach: number;
  /** Left and right neighbours count as different contexts. */
  isSided: boolean;
}

interface SparseRow {
  columns: Int32Array;
  values: Float32Array;
}

const MOST_CONTEXTS = 500;
const SPARE_DIMENSIONS = 24;
const POWER_ROUNDS = 2;
const CONTEXT_SMOOTHING = 0.75;

/** Each id's positions, in order: those of `id` stand from `first[id]` to `first[id + 1]`. */
function indexPositions(ids: Int32Array, size: number): { first: Int32Array; positions: Int32Array } {
  const first = new Int32Array(size + 2);
  for (let at = 0; at < ids.length; at++) if (ids[at] < size) first[ids[at] + 2]++;
  for (let id = 2; id < first.length; id++) first[id] += first[id - 1];
  const positions = new Int32Array(first[size + 1]);
  for (let at = 0; at < ids.length; at++) if (ids[at] < size) positions[first[ids[at] + 1]++] = at;
  return { first, positions };
}

function positivePmi({ ids, stretches }: IdStream, { size, reach, isSided }: VectorPlan): SparseRow[] {
  const { first, positions } = indexPositions(ids, size);
  const rates = new Float64Array(size);
  for (const [n, { end, weight }] of stretches.entries()) {
    for (let at = stretches[n - 1]?.end ?? 0; at < end; at++) if (ids[at] < size) rates[ids[at]] += weight;
  }
  const smoothed = rates.map((count) => count ** CONTEXT_SMOOTHING);
  const smoothedTotal = smoothed.reduce((sum, count) => sum + count) * (isSided ? 2 : 1);
  const sums = new Float32Array(2 * size);
  return Array.from({ length: size }, (_, id) => {
    const seen: number[] = [];
    let total = 0;
    let stretch = 0;
    for (let n = first[id]; n < first[id + 1]; n++) {
      const at = positions[n];
      while (stretches[stretch].end <= at) stretch++;
      for (let near = Math.max(0, at - reach); near <= Math.min(ids.length - 1, at + reach); near++) {
        if (near === at || ids[near] >= size) continue;
        const column = isSided && near > at ? ids[near] + size : ids[near];
        const weight = (stretches[stretch].weight * (reach + 1 - Math.abs(near - at))) / reach;
        if (sums[column] === 0) seen.push(column);
        sums[column] += weight;
        total += weight;
      }
    }
    const cells: { column: number; pmi: number; trust: number }[] = [];
    for (const column of seen) {
      const pmi = Math.log(((sums[column] / total) * smoothedTotal) / smoothed[column % size]);
      if (pmi > 0) cells.push({ column, pmi, trust: pmi * Math.sqrt(sums[column]) });
      sums[column] = 0;
    }
    const kept = cells.sort((a, b) => b.trust - a.trust).slice(0, MOST_CONTEXTS);
    return {
      columns: Int32Array.from(kept, ({ column }) => column),
      values: Float32Array.from(kept, ({ pmi }) => pmi),
    };
  });
}

/** The sparse matrix, or its transpose, times a dense one. */
function multiply(rows: readonly SparseRow[], dense: Matrix, height: number, isTransposed: boolean): Matrix {
  const width = dense.columns;
  const source = Float32Array.from(dense.to1DArray());
  const product = new Float32Array(height * width);
  for (const [row, { columns, values }] of rows.entries()) {
    for (let n = 0; n < columns.length; n++) {
      const from = (isTransposed ? row : columns[n]) * width;
      const to = (isTransposed ? columns[n] : row) * width;
      const value = values[n];
      for (let d = 0; d < width; d++) product[to + d] += value * source[from + d];
    }
  }
  return Matrix.from1DArray(height, width, product);
}

/** The left singular vectors of a tall matrix, each times its singular value to the given power, largest first. */
function principalAxes(tall: Matrix, count: number, power: number): Matrix {
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(tall.transpose().mmul(tall), {
    assumeSymmetric: true,
  });
  const largest = [...realEigenvalues.keys()].reverse().slice(0, count);
  const scales = largest.map((n) => (realEigenvalues[n] > 1e-9 ? realEigenvalues[n] ** ((power - 1) / 2) : 0));
  return tall.mmul(eigenvectorMatrix.subMatrixColumn(largest).mulRowVector(scales));
}

/** One unit-length row for each id below the plan's size. */
export function learnVectors(stream: IdStream, plan: VectorPlan): Matrix {
  const rows = positivePmi(stream, plan);
  const contexts = plan.isSided ? 2 * plan.size : plan.size;
  const width = plan.dimensions + SPARE_DIMENSIONS;
  let hash = HASH_SEED;
  const random = (): number => {
    hash = extendHash(hash ^ (hash >>> 15), 1);
    return hash / 2 ** 31;
  };
  let projected = multiply(rows, Matrix.random(contexts, width, { random }), plan.size, false);
  for (let round = 0; round < POWER_ROUNDS; round++) {
    const basis = principalAxes(multiply(rows, projected, contexts, true), width, 0);
    projected = multiply(rows, basis, plan.size, false);
  }
  const vectors = principalAxes(projected, plan.dimensions, 0.4);
  const centred = vectors.subRowVector(vectors.mean("column"));
  return centred.divColumnVector(centred.to2DArray().map((row) => Math.hypot(...row) || 1));
}

const CLUSTER_ROUNDS = 6;

/** Spherical k-means, started from evenly spaced rows. Returns each row's cluster. */
export function cluster(vectors: Matrix, count: number): number[] {
  const spacing = (n: number): number => Math.floor(vectors.rows * ((n + 1) / (count + 1)) ** 2.5 + n) % vectors.rows;
  let centres = vectors.subMatrixRow(Array.from({ length: count }, (_, n) => spacing(n)));
  let nearest: number[] = [];
  for (let round = 0; round < CLUSTER_ROUNDS; round++) {
    const likeness = vectors.mmul(centres.transpose());
    nearest = Array.from({ length: vectors.rows }, (_, row) => likeness.maxRowIndex(row)[1]);
    centres = Matrix.zeros(count, vectors.columns);
    // Rows come commonest first, and common words are the ones that classes must get right.
    for (const [row, centre] of nearest.entries()) {
      for (let d = 0; d < vectors.columns; d++)
        centres.set(centre, d, centres.get(centre, d) + vectors.get(row, d) / (row + 1000));
    }
    centres.divColumnVector(centres.to2DArray().map((row) => Math.hypot(...row) || 1));
  }
  return nearest;
}
