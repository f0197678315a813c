import { encloses, grow, overlaps, sameRow, whole, type Region } from '../../core/geometry.ts';
import { differences } from '../../image/difference.ts';
import { crop, type Frame } from '../../image/frame.ts';
import type { View } from '../../reader/reader.ts';
import { changesBetween } from '../changes/effect.ts';
import { addressBarOf } from './loading.ts';

const BUTTON_HEIGHTS = 3; // Of the address. The button that stops a load is no larger.
const SHIFTS_PX = [-1, 1]; // Now and then, Chromium lays a maximized window out one pixel narrower.

/** Whether a button beside a browser's address is another one than in `old`, as when Stop has taken Reload's place. */
export async function hasOtherButton(view: View, old: Frame): Promise<boolean> {
  const address = await addressBarOf(view);
  if (!address) return false;
  const isButton = (change: Region): boolean =>
    sameRow(change, address) && change.width < BUTTON_HEIGHTS * address.height && !overlaps(change, address);
  return changesBetween(old, view.frame).some((change) => isButton(change) && !hasOnlyShifted(change, old, view.frame));
}

function hasOnlyShifted(change: Region, old: Frame, now: Frame): boolean {
  const place = grow(change, 1, 0);
  return SHIFTS_PX.some((shift) => {
    const shifted = { ...place, x: place.x + shift };
    const isOnScreen = encloses(whole(old), place) && encloses(whole(now), shifted);
    return isOnScreen && differences(crop(old, place), crop(now, shifted)).length === 0;
  });
}
