import { encloses, whole } from '../core/geometry.ts';
import type { Step } from '../language/step.ts';
import { crop, type Frame } from '../vision/frame.ts';
import type { Recalled } from './anchors.ts';
import type { Context, StepContext } from './context.ts';
import { sightOf, type Sight } from './perceive.ts';
import { despiteCuts } from './reconnect.ts';

/**
 * Whether a step may do without the quiet period, where anchors show the screen as it was last time. Not where a
 * verdict rests on the frame before the action, which a late repaint could spoil: the last action of a flow or test,
 * an irreversible one, and any check but `see`.
 */
export function mayHurry(
  { actionFollows, checksAhead, irreversible, aside }: Context,
  { checks, requires }: Step,
): boolean {
  const onlySees = [...checks, ...checksAhead].every(({ kind }) => kind === 'see');
  return !!actionFollows && onlySees && !irreversible && !aside && !requires;
}

/** A fresh frame in which the anchor stands pixel for pixel where it stood, if one comes before the screen settles. */
export async function glimpse(context: StepContext, anchor: Recalled | undefined): Promise<Sight | undefined> {
  const { desktop, progress, hurries } = context;
  const sighting = anchor?.sameValues && anchor.sighting;
  if (!hurries || !sighting) return undefined;
  const isInPlace = (frame: Frame): boolean =>
    encloses(whole(frame), sighting.cut) && Buffer.compare(crop(frame, sighting.cut).data, anchor.image.data) === 0;
  const frame = await despiteCuts(context, () => desktop.screen.glance(isInPlace, progress));
  const sight = frame && (await sightOf(context, { frame, animations: [] }));
  return sight?.obstacle ? undefined : sight;
}
