import { area, centre, contains, type Region } from '../../core/geometry.ts';
import type { Frame } from '../../image/frame.ts';
import type { Layer, SceneText } from '../parts.ts';
import type { Verdict } from './networks.ts';
import { bestOfOverlapping, shareIn } from './overlaps.ts';

type Extent = Omit<Layer, 'isModal'>;

const LEAST_PROBABILITY = 0.8;
const DIMMED_SHARE = 0.6; // Of the texts around a modal dialog. A browser's own bars are not dimmed.
const SAME_SHARE = 0.7; // Of the smaller of two boxes that stand for one layer.

/** The layers that the guest has reported and those that the networks see, the front one first. */
export function layersOf(frame: Frame, verdicts: readonly Verdict[], texts: readonly SceneText[]): Layer[] {
  const dimsAround = (box: Region): boolean => {
    const around = texts.filter((text) => !contains(box, centre(text.box)));
    return around.filter(({ isDimmed }) => isDimmed).length > DIMMED_SHARE * around.length;
  };
  const withModality = (layer: Extent): Layer => ({
    ...layer,
    isModal: layer.kind === 'dialog' && dimsAround(layer.box),
  });
  const seen = seenAmong(verdicts)
    .map(withModality)
    .sort((a, b) => Number(b.isModal) - Number(a.isModal) || b.confidence - a.confidence);
  return [...reportedOn(frame).map(withModality), ...seen];
}

function reportedOn({ dialog, browser }: Frame): Extent[] {
  const layers: Extent[] = [];
  if (dialog) layers.push({ kind: 'dialog', box: dialog, confidence: 1 });
  if (browser) layers.push({ kind: 'bars', box: browser.bars, confidence: 1 });
  return layers;
}

/** A window that another covers has lost its outline, and is seldom seen. */
function seenAmong(verdicts: readonly Verdict[]): Extent[] {
  const found = verdicts.flatMap(({ box, classes: { dialog, menu } }): Extent[] =>
    dialog + menu < LEAST_PROBABILITY
      ? []
      : [{ box, kind: dialog > menu ? 'dialog' : 'menu', confidence: dialog + menu }],
  );
  // The body of a dialog looks much like the whole of it.
  return bestOfOverlapping(
    found,
    ({ box }) => area(box),
    (a, b) => a.kind === b.kind && shareIn(b.box, a.box) > SAME_SHARE,
  );
}
