import { intersection } from '../../core/geometry.ts';
import { count } from '../../core/names.ts';
import type { Check } from '../../language/step.ts';
import { countPixelsNear, type Frame } from '../../vision/frame.ts';
import type { View } from '../../vision/targets/narrow.ts';
import { miss } from '../wait.ts';
import type { Watcher } from './watcher.ts';

type PixelCheck = Check & { kind: 'pixels' };

export function pixelsNear({ frame, bounds }: View, { region, color, tolerance }: PixelCheck): number {
  const digits = color.replace('#', '');
  const colour = Buffer.from(digits.length === 3 ? digits.replace(/./g, '$&$&') : digits, 'hex').readUIntLE(0, 3);
  return countPixelsNear(frame, intersection(region, bounds), colour, tolerance);
}

export function watchPixels(check: PixelCheck): Watcher {
  return {
    judge(look) {
      const found = pixelsNear(look, check);
      if (found < check.atLeast)
        return Promise.resolve(miss(`${found} pixels there are near that colour, and it needs ${check.atLeast}.`));
      const heldIn = (frame: Frame): Promise<boolean> =>
        Promise.resolve(pixelsNear({ ...look, frame }, check) >= check.atLeast);
      return Promise.resolve({ kind: 'hit', by: 'pixels', on: count(found, 'pixel'), box: check.region, heldIn });
    },
  };
}
