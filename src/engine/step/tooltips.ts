import { around, centre, contains, gap, grow, overlaps, type Region } from '../../core/geometry.ts';
import type { Frame } from '../../image/frame.ts';
import { SIDES, type Target } from '../../language/target.ts';
import { isSure, linesIn, type View } from '../../reader/reader.ts';
import { changesBetween, isUnchangedAt } from '../../scene/changes/effect.ts';
import { withoutBrowserBars } from '../../scene/page/loading.ts';
import { sceneOf } from '../../scene/scene.ts';
import { iconsFor, meaningOf, pickIcon, placeOfIcon } from '../../scene/targets/by-icon.ts';
import { onlyOf, type Location } from '../../scene/targets/location.ts';
import { findLandmarks, landmarkLines, missingLandmark } from '../../scene/targets/narrow.ts';
import { isOnSide } from '../../scene/targets/relations.ts';
import type { Context } from '../context.ts';
import { deliver } from '../gate/execute.ts';
import type { Observation } from '../screen/observation.ts';
import { fails, HOLDS, inFront, waitFor, type Finding, type Holds } from '../screen/wait.ts';
import { aside } from './auto-scroll.ts';

const MOST_ICONS = 30; // Each can cost a whole wait.
const TOOLTIP_MS = 1600; // Most come within a second. Those of macOS take a little longer.
const REACH_UNITS = 5; // From an icon to its tooltip. A unit is the height of the screen's usual text.
const SHORTCUT = /\s*(\(.*\)|\[.*\]|\b(ctrl|alt|shift|cmd)\+.*|[⌘⌥⇧⌃].*|…|\.+)$/i;

/** What an icon said under the pointer. */
export interface Tooltip {
  icon: Region;
  /** The screen before the pointer came. */
  frame: Frame;
  text: string;
}

/** Rests the pointer on each icon that the target could mean. Undefined if there is none, or there are too many. */
export async function readTooltips(
  context: Context,
  first: Observation,
  target: Target,
): Promise<Tooltip[] | undefined> {
  const landmarks = await findLandmarks(first, target, 'label');
  const isOnItsSide = ({ box }: { box: Region }): boolean =>
    SIDES.every((side) => landmarks[side]?.some((mark) => isOnSide(first.frame, side, box, mark.box)) ?? true);
  const page = await withoutBrowserBars(first);
  const icons = missingLandmark(target, landmarks) ? [] : iconsFor(page, target, landmarks).filter(isOnItsSide);
  if (icons.length === 0 || icons.length > MOST_ICONS) return undefined;
  const quiet = aside(context);
  const reach = REACH_UNITS * sceneOf(first.frame).unit;
  const tooltips: Tooltip[] = [];
  for (const { box } of icons) {
    const before = await inFront(quiet);
    const known = [...(await linesIn(first, grow(box, reach))), ...(await linesIn(before, grow(box, reach)))];
    const at = centre(box);
    // An app notices only a pointer that moves.
    for (const point of [{ ...at, x: at.x - 1 }, at]) await deliver(quiet, { kind: 'hover', at: point }, before);
    const judge = async (now: Observation): Promise<Finding<Holds & { text: string }>> => {
      const changes = changesBetween(before.frame, now.frame, now.animations);
      const [line] = (changes.length > 0 ? await linesIn(now, grow(box, reach)) : [])
        .filter(
          (each) => isSure(each) && /\p{L}{2}/u.test(each.text) && changes.some((change) => overlaps(change, each.box)),
        )
        .filter((each) => !known.some((old) => overlaps(old.box, each.box) && old.text.includes(each.text)))
        .sort((a, b) => gap(a.box, around(at)) - gap(b.box, around(at)));
      return line ? { ...HOLDS, text: line.text } : fails();
    };
    const answer = await waitFor(quiet, judge, { timeoutMs: TOOLTIP_MS });
    if (answer.kind === 'holds') tooltips.push({ icon: box, frame: first.frame, text: answer.text });
  }
  // The last tooltip may cover the icon that is meant. Some icons show only while the pointer is in their row.
  const { box } = icons.reduce((a, b) => (b.box.x < a.box.x ? b : a));
  const away = { x: Math.max(first.bounds.x, box.x - 2 * box.width), y: centre(box).y };
  await deliver(quiet, { kind: 'hover', at: away }, await inFront(quiet));
  return tooltips;
}

/** The icon whose tooltip is the target's name. For a common name, a tooltip may go on: "Delete this row". */
export async function byTooltip(view: View, target: Target, tooltips: readonly Tooltip[]): Promise<Location> {
  const name = target.icon!.trim().replace(SHORTCUT, '').toLowerCase();
  const wordsOf = ({ text }: Tooltip): string => text.replace(SHORTCUT, '').toLowerCase();
  const whole = tooltips.filter((each) => wordsOf(each) === name);
  const mayGoOn = whole.length === 0 && (target.exact === false || (meaningOf(name) && target.exact !== true));
  const named = mayGoOn ? tooltips.filter((each) => wordsOf(each).startsWith(`${name} `)) : whole;
  const landmarks = await findLandmarks(view, target, 'label');
  const missing = missingLandmark(target, landmarks);
  if (missing) return { kind: 'missing', reason: missing };
  const icons = iconsFor(view, target, landmarks).filter(({ box }) =>
    named.some(({ icon, frame }) => contains(icon, centre(box)) && isUnchangedAt(icon, frame, view.frame)),
  );
  const said = [...new Set(tooltips.map(({ text }) => JSON.stringify(text)))].join(', ');
  const location = onlyOf(
    (await pickIcon(view, target, landmarks, icons)).map((each) => placeOfIcon(sceneOf(view.frame), each)),
    icons.length > 0
      ? 'An icon has that tooltip, but not where the target says.'
      : said
        ? `The tooltips there say ${said}.`
        : 'No icon there shows a tooltip.',
  );
  return location.kind === 'found' ? { ...location, texts: landmarkLines(landmarks).lines } : location;
}
