import { mapTexts, type TextQuery } from '../../language/step.ts';
import { browserError, fullnessOf, signOfLoading } from '../../verify/loading.ts';
import { doubtOfAbsence, sightingsOf } from '../../verify/text-checks.ts';
import type { Context } from '../context.ts';
import { miss } from '../wait.ts';
import type { Watcher } from './watcher.ts';

const STILL_MS = 500;
const STILL_IF_BARE_MS = 1500;

/** `hasWitness`: the same step has seen something, so that a bare screen is the one that was meant. */
export function watchNotSee(context: Context, written: TextQuery, hasWitness: boolean): Watcher {
  const query = mapTexts(written, context.scope.fill);
  return {
    async judge(look) {
      const doubt = await doubtOfAbsence(look, query);
      if (doubt) return miss(doubt);
      const loading = await signOfLoading(look, look.animations);
      if (loading) return miss(`The screen is still loading (${loading}), so the absence of a text shows nothing.`);
      const error = hasWitness ? undefined : await browserError(look);
      if (error) return miss(`The page says "${error}", so the absence of a text shows nothing.`);
      const fullness = await fullnessOf(look);
      if ((fullness === 'blank' || fullness === 'shell') && !hasWitness)
        return miss(
          'The page is empty, so the absence of a text shows nothing. If it should be, add a "see" to this step.',
        );
      const heldIn = async (frame: typeof look.frame): Promise<boolean> =>
        (await sightingsOf({ ...look, frame }, query, {})).length === 0;
      return (
        look.unlessStill(fullness === 'full' ? STILL_MS : STILL_IF_BARE_MS) ?? { kind: 'hit', by: 'reader', heldIn }
      );
    },
  };
}
