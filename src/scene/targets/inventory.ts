import { centre, contains, encloses, overlapX, overlapY, readingOrder, type Region } from '../../core/geometry.ts';
import type { ControlRole, Target } from '../../language/target.ts';
import { isSure, type ReadLine, type View } from '../../reader/reader.ts';
import { isInput, ONE_LINE_UNITS, type Control, type Enabling, type ToggleState } from '../controls/control.ts';
import { sceneOf, type Scene } from '../scene.ts';
import { isWeak, labelsOf } from '../controls/labels.ts';
import { sheetOf, type Sheet } from '../controls/sheet.ts';
import { textIn, valueAreaOf } from '../controls/values.ts';
import { nameOfIcon } from './by-icon.ts';
import { withIcons } from './by-role.ts';
import { namesOf, targetFor, textsOn, type Thing } from './describe.ts';

/** One thing on a screen, as `inspect` lists it. */
export interface Item {
  role: ControlRole | 'text' | 'dialog';
  /** A control's label, an icon's name, or the text itself. */
  text: string;
  /** That of a checkbox, radio button or switch. For other controls, "enabled" or "disabled" if that can be told. */
  state: Exclude<ToggleState | Enabling, 'unknown'> | null;
  enabled?: boolean;
  /** Of a tab. */
  selected?: boolean;
  value?: string;
  box: Region;
  target: Target;
}

/** Everything on the screen in reading order, each with a target that selects it alone. */
export async function inventoryOf(view: View, isPrivate?: (text: string) => boolean): Promise<Item[]> {
  const scene = sceneOf(view.frame);
  const texts = (await textsOn(view, isPrivate)).filter(({ box }) => !scene.isBehindModal(box));
  const sheet = await sheetOf(view);
  const items: Item[] = [];
  const targetOf = async (thing: Thing, more: readonly ReadLine[] = []): Promise<Target> =>
    (thing.control ? undefined : cellTarget(sheet, thing.box)) ??
    (await targetFor(view, thing, [...texts, ...more])) ?? { at: centre(thing.box) };
  const controls = controlsOn(view);
  for (const control of controls) {
    const { role, box } = control;
    const { enabling } = control;
    const state = control.state ?? enabling;
    const content = isInput(control) ? await textIn(view, valueAreaOf(scene, control), control) : undefined;
    const value = content?.lines.map(({ text }) => text).join(' ');
    items.push({
      role,
      text: (role === 'icon' ? nameOfIcon(scene, box) : namesOf(view, { box, control }, texts)[0]) ?? '',
      state: state === 'unknown' ? null : state,
      ...(role === 'tab' && control.selection !== 'unknown' && { selected: control.selection === 'selected' }),
      ...(enabling !== 'unknown' && { enabled: enabling === 'enabled' }),
      ...(value !== undefined && !isPrivate?.(value) && { value }),
      box,
      target: await targetOf({ box, control }),
    });
  }
  const isLoose = ({ box }: ReadLine): boolean =>
    !controls.some(
      (control) => contains(control.box, centre(box)) && control.box.height <= ONE_LINE_UNITS * scene.unit,
    );
  for (const { text, box } of texts.filter(isLoose))
    items.push({ role: 'text', text, state: null, box, target: await targetOf({ box }) });
  const missed = (await missedTexts(view, items)).filter(
    ({ text, box }) => !isPrivate?.(text) && !scene.isBehindModal(box),
  );
  for (const { text, box } of missed)
    items.push({ role: 'text', text, state: null, box, target: await targetOf({ box }, missed) });
  items.sort((a, b) => readingOrder(firstLineOf(a, scene), firstLineOf(b, scene)));
  const dialog = scene.dialog();
  const title = dialog && items.find(({ role, box }) => role === 'text' && encloses(dialog, box));
  return title ? [{ ...title, role: 'dialog', box: dialog }, ...items] : items;
}

/** A small table with tinted cells has too many edges for its text to be found by them. */
async function missedTexts({ reader, frame, bounds, progress }: View, items: readonly Item[]): Promise<ReadLine[]> {
  const lines = await reader.readAll(frame, bounds, progress);
  const found: ReadLine[] = [];
  for (const line of lines.filter((each) => isSure(each) && /\p{L}{3}/u.test(each.text)))
    if (![...items, ...found].some(({ box }) => contains(box, centre(line.box)) || contains(line.box, centre(box))))
      found.push(line);
  return found;
}

const firstLineOf = ({ box }: Item, { unit }: Scene): Region => ({
  ...box,
  height: Math.min(box.height, 2 * unit),
});

/** With the icons, and with what only its label shows to be a control. */
export function controlsOn(view: View): Control[] {
  const scene = sceneOf(view.frame);
  const isNamed = (control: Control): boolean => labelsOf(scene, control).some((link) => !isWeak(link));
  return withIcons(scene).filter(
    (control) =>
      (!control.isDoubtful || isNamed(control)) &&
      contains(view.bounds, centre(control.box)) &&
      !scene.isBehindModal(control.box),
  );
}

function cellTarget(sheet: Sheet | undefined, box: Region): Target | undefined {
  const [row] = [...(sheet?.rows ?? [])].find(([, heading]) => overlapY(heading, box) > box.height / 2) ?? [];
  const [column] = [...(sheet?.columns ?? [])].find(([, heading]) => overlapX(heading, box) > box.width / 2) ?? [];
  return row && column ? { row, column } : undefined;
}
