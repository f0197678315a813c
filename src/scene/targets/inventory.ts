import { centre, contains, encloses, overlapX, overlapY, readingOrder, type Region } from '../../core/geometry.ts';
import type { ControlRole, Target } from '../../language/target.ts';
import { isSure, type ReadLine, type View } from '../../reader/reader.ts';
import { isInput, type Control, type ToggleState } from '../controls/control.ts';
import { enablingOf, type Enabling } from '../controls/enabled.ts';
import { ONE_LINE_UNITS } from '../controls/inputs.ts';
import { modelOf, ScreenModel } from '../controls/screen.ts';
import { sheetOf, type Sheet } from '../controls/sheet.ts';
import { textIn, valueAreaOf } from '../controls/values.ts';
import { isWord } from './by-role.ts';
import { namesOf, targetFor, textsOn, type Thing } from './describe.ts';

/** One thing on a screen, as `inspect` lists it. */
export interface Item {
  role: ControlRole | 'text' | 'dialog';
  /** A control's label, or the text itself. */
  text: string;
  /** That of a checkbox, radio button or switch. For other controls, "enabled" or "disabled" if that can be told. */
  state: ToggleState | Exclude<Enabling, 'unknown'> | null;
  enabled?: boolean;
  value?: string;
  box: Region;
  target: Target;
}

/** Everything on the screen in reading order, each with a target that selects it alone. */
export async function inventoryOf(view: View, isPrivate?: (text: string) => boolean): Promise<Item[]> {
  const model = modelOf(view.frame);
  const texts = await textsOn(view, isPrivate);
  const sheet = await sheetOf(view);
  const items: Item[] = [];
  const targetOf = async (thing: Thing, more: readonly ReadLine[] = []): Promise<Target> =>
    (thing.control ? undefined : cellTarget(sheet, thing.box)) ??
    (await targetFor(view, thing, [...texts, ...more])) ?? { at: centre(thing.box) };
  const controls = await controlsOn(view, texts);
  for (const control of controls) {
    const { role, box } = control;
    const enabling = role === 'icon' ? 'unknown' : enablingOf(model, control);
    const content = isInput(control) ? await textIn(view, valueAreaOf(model, control), control) : undefined;
    const value = content?.lines.map(({ text }) => text).join(' ');
    items.push({
      role,
      text: namesOf(view, { box, control }, texts)[0] ?? '',
      state: control.state ?? (enabling === 'unknown' ? null : enabling),
      ...(enabling !== 'unknown' && { enabled: enabling === 'enabled' }),
      ...(value !== undefined && !isPrivate?.(value) && { value }),
      box,
      target: await targetOf({ box, control }),
    });
  }
  // A banner looks like a field that is disabled, and a menu bar like one with several texts.
  const mayBeBar = (control: Control): boolean =>
    control.role === 'field' &&
    (enablingOf(model, control) === 'disabled' ||
      texts.filter(({ box }) => contains(control.box, centre(box))).length > 1);
  const holders = controls.filter((control) => !mayBeBar(control));
  const isLoose = ({ box }: ReadLine): boolean =>
    !holders.some((control) => contains(control.box, centre(box)) && control.box.height <= ONE_LINE_UNITS * model.unit);
  for (const { text, box } of texts.filter(isLoose))
    items.push({ role: 'text', text, state: null, box, target: await targetOf({ box }) });
  const missed = (await missedTexts(view, items)).filter(({ text }) => !isPrivate?.(text));
  for (const { text, box } of missed)
    items.push({ role: 'text', text, state: null, box, target: await targetOf({ box }, missed) });
  items.sort((a, b) => readingOrder(firstLineOf(a, model), firstLineOf(b, model)));
  const dialog = model.dialog();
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

const firstLineOf = ({ box }: Item, { unit }: ScreenModel): Region => ({
  ...box,
  height: Math.min(box.height, 2 * unit),
});

/** With the icons, and with what only its label shows to be a control. */
export async function controlsOn(view: View, texts: readonly ReadLine[]): Promise<Control[]> {
  const model = modelOf(view.frame);
  const isNamed = (control: Control): boolean => namesOf(view, { box: control.box, control }, texts).length > 0;
  const controls = model.controls().filter((control) => !control.isDoubtful || (isInput(control) && isNamed(control)));
  for (const box of model.pictures()) if (!(await isWord(view, box))) controls.push({ role: 'icon', box });
  return controls.filter(({ box }) => contains(view.bounds, centre(box)));
}

function cellTarget(sheet: Sheet | undefined, box: Region): Target | undefined {
  const [row] = [...(sheet?.rows ?? [])].find(([, heading]) => overlapY(heading, box) > box.height / 2) ?? [];
  const [column] = [...(sheet?.columns ?? [])].find(([, heading]) => overlapX(heading, box) > box.width / 2) ?? [];
  return row && column ? { row, column } : undefined;
}
