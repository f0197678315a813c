import { intersection } from '../../core/geometry.ts';
import { count } from '../../core/names.ts';
import { countPixelsNear, type Frame } from '../../image/frame.ts';
import type { CheckOf } from '../../language/checks.ts';
import type { View } from '../../reader/reader.ts';
import { fails, HOLDS } from '../screen/wait.ts';
import type { CheckType } from './checker.ts';

export const pixels: CheckType<CheckOf<'pixels'>> = {
  recompute: (view, check) => pixelsNear(view, check) >= check.atLeast,
  create: (_, check) => ({
    judge(poll) {
      const found = pixelsNear(poll, check);
      if (found < check.atLeast)
        return fails(`${found} pixels there are near that colour, and it needs ${check.atLeast}.`);
      const heldIn = (frame: Frame): boolean => pixelsNear({ ...poll, frame }, check) >= check.atLeast;
      return {
        ...HOLDS,
        by: 'pixels',
        on: count(found, 'pixel'),
        box: check.region,
        heldIn,
        standsIn: ({ frame }) => heldIn(frame),
      };
    },
  }),
};

function pixelsNear({ frame, bounds }: View, { region, color, tolerance }: CheckOf<'pixels'>): number {
  const digits = color.replace('#', '');
  const colour = Buffer.from(digits.length === 3 ? digits.replace(/./g, '$&$&') : digits, 'hex').readUIntLE(0, 3);
  return countPixelsNear(frame, intersection(region, bounds), colour, tolerance);
}
