export interface Rate {
  hits: number;
  total: number;
  /** The 95% Wilson interval, which stays honest for few runs and for rates near 0 or 1. */
  interval: [number, number];
}

const Z = 1.96;

export function rateOf(hits: number, total: number): Rate {
  const middle = (hits + Z ** 2 / 2) / (total + Z ** 2);
  const reach = (Z * Math.sqrt((hits * (total - hits)) / total + Z ** 2 / 4)) / (total + Z ** 2);
  const rounded = (value: number): number => Math.min(1, Math.max(0, Number(value.toFixed(3))));
  return { hits, total, interval: [rounded(middle - reach), rounded(middle + reach)] };
}

const sumOf = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0);
export const meanOf = (values: readonly number[]): number => Number((sumOf(values) / values.length).toFixed(2));

/** By nearest rank. */
export function percentile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.max(0, Math.ceil(share * values.length) - 1)]!;
}
