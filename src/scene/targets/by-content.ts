import { centre, contains, overlaps, right, sameRow, type Region } from '../../core/geometry.ts';
import { WORDS } from '../../language/app-words.ts';
import type { ControlRole } from '../../language/target.ts';
import type { View } from '../../reader/reader.ts';
import type { Control } from '../controls/control.ts';
import { doubtfulField } from '../controls/likely-field.ts';
import { sceneOf } from '../scene.ts';
import { isDivided } from './relations.ts';

const SURE = 0.5; // The probability from which a text names a control.
const NUMBER = /^-?\d[\d.,]*$/;

/** For a label that names no control of these roles by its looks: one that its own texts show to be it. */
export async function controlByContent(
  view: View,
  label: Region,
  roles: readonly ControlRole[],
): Promise<Control | undefined> {
  const scene = sceneOf(view.frame);
  const allRead = async (boxes: Region[], pattern: RegExp): Promise<boolean> => {
    const lines = await view.reader.readBoxes(view.frame, boxes, view.progress);
    return lines.length === boxes.length && lines.every(({ text }) => pattern.test(text));
  };
  const [next] = scene
    .controls()
    .filter(
      ({ role, box }) =>
        role !== 'icon' && sameRow(box, label) && box.x >= right(label) && !isDivided(view.frame, box, label),
    )
    .sort((a, b) => a.box.x - b.box.x);
  if (!next) return undefined;
  const between = scene
    .words()
    .filter((text) => sameRow(text, label) && text.x >= right(label) && centre(text).x < next.box.x);
  const named = next.labels.filter(({ confidence }) => confidence >= SURE).map(({ text }) => scene.texts()[text]!);
  // "On" or "Enabled" beside a switch is its state, and not its name.
  if (next.role === 'switch' && roles.includes('switch'))
    return (await allRead([...new Set([...between, ...named])], WORDS.switchState)) ? next : undefined;
  // A box with a label and nothing but a number is a field, although it looks like a button.
  const inside = scene.texts().filter((text) => contains(next.box, centre(text)));
  const isField = next.role === 'button' && roles.includes('field') && named.some((text) => overlaps(text, label));
  return isField && inside.length === 1 && (await allRead(inside, NUMBER)) ? doubtfulField(next.box) : undefined;
}
