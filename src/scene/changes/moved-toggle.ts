import { centre, contains, grow, right, sameRow, sameSize, type Region } from '../../core/geometry.ts';
import { surroundingsOf } from '../../image/colours.ts';
import { FAINT_LEVELS } from '../../image/difference.ts';
import { colourDistance, crop, pixelsOf, type Frame } from '../../image/frame.ts';
import type { Control } from '../controls/control.ts';
import { signIn } from '../controls/signs.ts';
import { sceneOf } from '../scene.ts';

const MARK = { insetShare: 0.2, levels: 90, share: 0.15 }; // Inside a toggle's border. The focus and the pointer tint it by less.
const SAME_PX = 3; // By which a text measures differently in another ink, or with a line through it.

/**
 * The toggle that stood at `box` in the frame `then`, going by the extent of the text after it. A toggle in its place is
 * another if the text of another row has come with it.
 */
export function followToggle(then: Frame, now: Frame, box: Region): Control | undefined {
  const inColumn = (frame: Frame): Control[] =>
    sceneOf(frame)
      .controls()
      .filter((control) => control.state && Math.abs(centre(control.box).x - centre(box).x) < box.width);
  const own = labelEndOf(then, box);
  const endsAt =
    (end: number | undefined) =>
    (control: Control): boolean =>
      end !== undefined && Math.abs((labelEndOf(now, control.box) ?? Infinity) - end) <= SAME_PX;
  const inPlace = inColumn(now).find(
    (control) => contains(grow(box, 2), centre(control.box)) || contains(control.box, centre(box)),
  );
  const otherRows = inColumn(then)
    .filter((control) => !sameRow(control.box, box))
    .map((control) => labelEndOf(then, control.box));
  const haveOtherRowsStayed = (): boolean => {
    const stays = (control: Control): boolean =>
      sameRow(control.box, box) ||
      inColumn(now).some((other) => sameRow(other.box, control.box) && endsAt(labelEndOf(then, control.box))(other));
    return inColumn(then)
      .filter((control) => labelEndOf(then, control.box) !== undefined)
      .every(stays);
  };
  if (inPlace && (endsAt(own)(inPlace) || haveOtherRowsStayed() || !otherRows.some((end) => endsAt(end)(inPlace))))
    return inPlace;
  const [moved, twin] = inColumn(now).filter(endsAt(own));
  const wasAlone = !otherRows.some((end) => Math.abs((end ?? Infinity) - (own ?? 0)) <= SAME_PX);
  return wasAlone && !twin ? moved : undefined;
}

function labelEndOf(frame: Frame, toggle: Region): number | undefined {
  const [label] = sceneOf(frame)
    .words()
    .filter((text) => sameRow(text, toggle) && text.x > toggle.x)
    .sort((a, b) => a.x - b.x);
  return label && right(label);
}

/** For a toggle that the networks do not know in its new state: whether a mark has come into it or left it, on the same ground. */
export function hasFlipped(then: Frame, now: Frame, box: Region): boolean {
  const inside = grow(box, -Math.round(MARK.insetShare * box.height));
  const before = pixelsOf(crop(then, inside));
  const after = pixelsOf(crop(now, inside));
  const changed = before.filter((pixel, at) => colourDistance(pixel, after[at]!) >= MARK.levels).length;
  const isDrawn = !!signIn(now, grow(box, 2));
  const hasSameGround = colourDistance(surroundingsOf(then, box), surroundingsOf(now, box)) <= FAINT_LEVELS;
  return sameSize(then, now) && isDrawn && hasSameGround && changed >= MARK.share * before.length;
}
