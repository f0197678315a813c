import { grow } from '../../core/geometry.ts';
import type { View } from '../../reader/reader.ts';
import { signIn } from '../controls/signs.ts';

const INSET = { px: 4, share: 0.2 }; // Past a border and its focus ring.
const DOT = { leastPx: 3, maxShare: 0.34, inkShare: 0.65 }; // A full stop is smaller, a caret taller, and a letter hollow.
const GAP_SHARE = 0.25; // Of the field's height. An icon stands further from the dots.

interface Run {
  from: number;
  to: number;
}

/** Whether a field hides just so many characters behind round dots. */
export function showsDots({ frame, bounds }: View, count: number): boolean {
  const sign = signIn(frame, grow(bounds, -INSET.px, -Math.round(INSET.share * bounds.height)));
  if (!sign) return false;
  const inked = sign.rows[0]!.map((_, x) => sign.rows.filter((row) => row[x]).length);
  const heights = inked.map((height) => (height > DOT.maxShare * bounds.height ? 0 : height));
  const groups = runsOf(heights, 1, GAP_SHARE * bounds.height);
  const widest = groups.toSorted((a, b) => b.to - b.from - (a.to - a.from))[0];
  if (!widest) return false;
  const own = heights.slice(widest.from, widest.to);
  const height = Math.max(...own);
  const rows = sign.rows.filter((row) => own.some((each, at) => each > 0 && row[widest.from + at]));
  // Small dots touch each other, but only at their middles.
  const dots = runsOf(own, Math.max(DOT.leastPx, height - 1), 0);
  const pitches = dots.slice(1).map(({ from, to }, at) => (from + to - dots[at]!.from - dots[at]!.to) / 2);
  const ink = own.reduce((sum, each) => sum + each);
  return (
    dots.length === count &&
    rows.length <= height + 1 &&
    pitches.every((pitch) => Math.abs(pitch - pitches[0]!) <= 2) &&
    ink >= DOT.inkShare * count * height * (height - 1) &&
    ink <= count * (height + 1) ** 2
  );
}

/** The stretches of values that are at least `least`. Those with no more than `gap` between them are one. */
function runsOf(values: readonly number[], least: number, gap: number): Run[] {
  const runs: Run[] = [];
  for (const [at, value] of values.entries()) {
    const last = runs.at(-1);
    if (value < least) continue;
    if (last && at - last.to <= gap) last.to = at + 1;
    else runs.push({ from: at, to: at + 1 });
  }
  return runs;
}
