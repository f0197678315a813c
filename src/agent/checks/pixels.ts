import { intersection } from '../../core/geometry.ts';
import type { Check } from '../../language/step.ts';
import { countPixelsNear, type Frame } from '../../vision/frame.ts';
import { miss } from '../wait.ts';
import type { Watcher } from './watcher.ts';

export function watchPixels({ region, color, atLeast, tolerance }: Check & { kind: 'pixels' }): Watcher {
  const digits = color.replace('#', '');
  const colour = Buffer.from(digits.length === 3 ? digits.replace(/./g, '$&$&') : digits, 'hex').readUIntLE(0, 3);
  return {
    judge({ frame, bounds }) {
      const countIn = (each: Frame): number => countPixelsNear(each, intersection(region, bounds), colour, tolerance);
      const found = countIn(frame);
      if (found < atLeast)
        return Promise.resolve(miss(`${found} pixels there are near that colour, and it needs ${atLeast}.`));
      return Promise.resolve({
        kind: 'hit',
        by: 'pixels',
        heldIn: (earlier) => Promise.resolve(countIn(earlier) >= atLeast),
      });
    },
  };
}
