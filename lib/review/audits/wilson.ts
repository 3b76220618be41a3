/** The 97.5th percentile of the normal distribution. */
const Z = 1.959964;

export interface Proportion {
  right: number;
  of: number;
  low: number;
  high: number;
}

/** Wilson's (1927) 95% score interval, which stays sound for small samples and near 100%. */
export function wilson(right: number, of: number): Proportion {
  if (of === 0) return { right, of, low: 0, high: 1 };
  const centre = (right + Z ** 2 / 2) / (of + Z ** 2);
  const reach = (Z * Math.sqrt((right * (of - right)) / of + Z ** 2 / 4)) / (of + Z ** 2);
  return { right, of, low: Math.max(0, centre - reach), high: Math.min(1, centre + reach) };
}
