import { centre, contains, formatPoint, overlaps, readingOrder, type Region } from '../../core/geometry.ts';
import type { Target } from '../../language/target.ts';
import { linesIn, type View } from '../../reader/reader.ts';
import { ICON_NAMES } from '../detect/classes.ts';
import { withoutBrowserBars } from '../page/loading.ts';
import type { Picture } from '../parts.ts';
import { sceneOf, type Scene } from '../scene.ts';
import { inFrontDialog, inReach, onlyOf, type Location, type Place } from './location.ts';
import { boundsFor, narrow, pickNth, type Landmarks } from './narrow.ts';

// These are probabilities of a meaning.
const SURE = 0.8;
const POSSIBLE = 0.2;

const SYNONYMS: Record<string, string> = {
  bell: 'notifications',
  bin: 'delete',
  cog: 'settings',
  eye: 'view',
  gear: 'settings',
  hamburger: 'menu',
  kebab: 'more',
  left: 'back',
  minus: 'remove',
  pencil: 'edit',
  plus: 'add',
  reload: 'refresh',
  right: 'forward',
  trash: 'delete',
};

/** The meaning that a name stands for, if shapes are known to have it. */
export function meaningOf(name: string): string | undefined {
  const word = name.trim().toLowerCase();
  return ICON_NAMES.includes(word) ? word : Object.hasOwn(SYNONYMS, word) ? SYNONYMS[word] : undefined;
}

/** What the icon in `box` surely means. */
export function nameOfIcon(scene: Scene, box: Region): string | undefined {
  const [picture, other] = scene.pictures().filter((each) => contains(box, centre(each.box)));
  return other ? undefined : Object.entries(picture?.meanings ?? {}).find(([, share]) => share >= SURE)?.[0];
}

export function placeOfIcon(scene: Scene, { box }: Picture): Place {
  const holder = scene.controlAt(centre(box));
  return { box, point: centre(box), ...(holder?.role === 'icon' && { control: holder }) };
}

/** The icons that a target could mean, whatever their shapes, in reading order. */
export function iconsFor(view: View, target: Target, landmarks: Landmarks, more: Picture[] = []): Picture[] {
  const bounds = boundsFor(view, target);
  const own = sceneOf(view.frame).pictures();
  const both = more.length > 0 ? [...own, ...more].sort((a, b) => readingOrder(a.box, b.box)) : own;
  const all = both.filter(({ box }) => contains(bounds, centre(box)));
  const { row, keyColumn, column, within } = landmarks;
  const kept = narrow(view.frame, inReach(view.frame, all, landmarks), { row, keyColumn, column, within });
  return all.filter((each) => kept.includes(each));
}

/** Of the icons that have the target's name, the one that its other keys leave. */
export async function pickIcon(
  view: View,
  target: Target,
  landmarks: Landmarks,
  named: readonly Picture[],
): Promise<Picture[]> {
  const { frame } = view;
  const kept = narrow(frame, named, landmarks);
  const placed = named.filter((each) => kept.includes(each));
  if (target.nth) return pickNth(placed, target.nth);
  // A browser's bars have a plus and a cross of their own.
  const page = placed.length > 1 ? await withoutBrowserBars(view) : view;
  const onPage = placed.filter(({ box }) => contains(page.bounds, centre(box)));
  return inFrontDialog(frame, onPage.length > 0 ? onPage : placed);
}

/** The cross after the title of a tab or a chip is often found as the last sign of that text. */
async function crossesInTexts(view: View): Promise<Picture[]> {
  const pictures = sceneOf(view.frame).pictures();
  return (await linesIn(view, view.bounds))
    .flatMap(({ words }) => words.slice(1).slice(-1))
    .filter(({ text }) => text === '×')
    .filter(({ box }) => !pictures.some((each) => overlaps(each.box, box)))
    .map(({ box }) => ({ box, confidence: 1, meanings: { close: 1 } }));
}

/** An icon by its shape. One that may have the name, and would be as good a choice, leaves the answer unknown. */
export async function byIcon(view: View, target: Target, landmarks: Landmarks): Promise<Location> {
  const meaning = meaningOf(target.icon!);
  const all = iconsFor(view, target, landmarks, meaning === 'close' ? await crossesInTexts(view) : []);
  // The arrows that open and close sections can look like a scroll bar's, and are picked by their row or their number.
  const icons = all.filter(({ isScrollArrow }) => !isScrollArrow || (target.row ?? target.nth));
  const from = (least: number): Promise<Picture[]> =>
    pickIcon(
      view,
      target,
      landmarks,
      icons.filter(({ meanings }) => !!meaning && (meanings[meaning] ?? 0) >= least),
    );
  const sure = await from(SURE);
  const unsure = (await from(POSSIBLE)).find((each) => !sure.includes(each));
  if (unsure && sure.length <= 1)
    return {
      kind: 'unknown',
      reason: `The icon at ${formatPoint(centre(unsure.box))} may be "${meaning}", but its shape is not plain.`,
    };
  const reason =
    icons.length === 0
      ? 'No icon is where the target says.'
      : meaning
        ? `No icon there has the shape of "${meaning}".`
        : `No shape is known by that name. Those that are: ${ICON_NAMES.join(', ')}.`;
  if (sure.length === 0) return { kind: 'missing', reason, hasIcons: icons.length > 0 };
  return onlyOf(
    sure.map((each) => placeOfIcon(sceneOf(view.frame), each)),
    reason,
  );
}
