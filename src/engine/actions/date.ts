import { centre, grow, type Point } from '../../core/geometry.ts';
import type { View } from '../../reader/reader.ts';
import { signIn } from '../../scene/controls/signs.ts';
import { hasHighlight, isSameMoment, showsSegmented } from '../../scene/text/masks.ts';
import { showsWhole } from '../../scene/text/read-back.ts';
import type { Context } from '../context.ts';
import { deliver } from '../gate/execute.ts';
import { inFront } from '../screen/wait.ts';
import { readBack, type Field } from './field.ts';
import { press, typeValue } from './keys.ts';
import { copyOf, glance } from './read-text.ts';

const INSET_PX = 3; // Past a border, or into a letter.
const DATE = /^(\d{1,4}[-/.] ?\d{1,2}(?:[-/.] ?\d{1,4})?)?(,? ?)(\d{1,2}:\d\d(?::\d\d)?(?: ?[AP]M)?)?$/i;

/** A date or a time. A field for one may be in segments, which are typed over and may not be left empty. */
export const isDate = (text: string): boolean =>
  /\d[-/.] ?\d+[-/.]|\d:\d|^\d\d[-/]\d{4}$/.test(text) && DATE.test(text);

export function firstSegmentOf({ seen, area, control }: Field): Point | undefined {
  const ink = control && signIn(seen.frame, grow({ ...area, width: area.width >> 1 }, -INSET_PX));
  return ink && { x: ink.x + INSET_PX, y: centre(area).y };
}

/** For a field that has the focus, and its content selected. */
export async function fillDate(context: Context, field: Field, text: string): Promise<void> {
  const shows = async (view: View): Promise<boolean> => (await showsWhole(view, text)) || showsSegmented(view, text);
  const before = await inFront(context);
  await typeDate(context, field, text);
  if ((await glance(context, field, before.frame, shows)) === 'shown') return;
  const copied = await copyOf(context, field);
  if (copied !== undefined && isSameMoment(copied, text)) return;
  // With everything selected, Qt types into the last segment. It moves on after a full one, and again at a separator.
  const at = firstSegmentOf(field);
  if (at) await deliver(context, { kind: 'doubleClick', at: { ...at, x: at.x - INSET_PX } });
  const selected = await inFront(context);
  if (at) await typeValue(context, text.replace(/\b\d\b/g, '0$&').replace(/[^\dAP]/gi, ''), selected);
  const isUnread = at && (await glance(context, field, selected.frame, shows)) !== 'shown';
  if (isUnread && isSameMoment((await copyOf(context, field)) ?? '', text)) return;
  const remedy = 'Write a date in the order in which the field shows it.';
  await readBack(context, field, { wanted: JSON.stringify(text), remedy }, shows);
}

/** In a field of segments, a space opens the picker, and a year goes on to six digits unless an arrow key ends it. */
async function typeDate(context: Context, { area }: Field, text: string): Promise<void> {
  const parts = text.split(/(,? )(?=\d+:|[AP]M)/i);
  for (const [at, part] of parts.entries()) {
    const seen = await inFront(context);
    if (at % 2 === 0 || !hasHighlight(seen.frame, area)) await typeValue(context, part, seen);
    else if (/\d{4}$/.test(parts[at - 1]!)) await press(context, 'right', [], seen);
  }
}
