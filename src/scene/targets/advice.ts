import { around, centre, contains, formatPoint, gap, grow, type Point } from '../../core/geometry.ts';
import { describeTarget } from '../../language/step-text.ts';
import type { ControlRole, Target } from '../../language/target.ts';
import { closestLine, isSure, type ReadLine, type View } from '../../reader/reader.ts';
import { Phrase } from '../../reader/words.ts';
import { INPUTS, TOGGLES } from '../controls/control.ts';
import { withoutBrowserBars } from '../page/loading.ts';
import { sceneOf } from '../scene.ts';
import { findLookalikes } from '../text/search.ts';
import { targetFor, textsOn } from './describe.ts';
import { locate } from './locate.ts';
import { inFrontDialog, placeOf, type Place } from './location.ts';

const SHOWN = { controls: 6, twins: 4 }; // In a message.

const TYPO_SHARE = 0.4; // Of a text's letters. A line that differs in more is another word.

type IsPrivate = (text: string) => boolean;

/** For texts that are on screen only as parts of longer ones. `loose` is the target or check that allows that. */
export const adviceOnPart = (loose: string): string =>
  `One of its texts shows only as part of a longer one, or cut short. Write all of that text, or if a part is meant, write: ${loose}`;

/** For a target that was not found: what was read in its place, and the controls that there are, each ready to paste. */
export async function adviceOnMiss(
  screen: View,
  target: Target,
  roles: readonly ControlRole[] | undefined,
  isPrivate: IsPrivate,
): Promise<string[]> {
  const view = await withoutBrowserBars(screen);
  const texts = await textsOn(view, isPrivate);
  const sought = target.text ?? target.label;
  const wanted = target.role
    ? [target.role]
    : (roles?.filter((role) => role !== 'button') ?? (target.label === undefined ? [] : [...INPUTS, ...TOGGLES]));
  const closest = sought && (await closestLine(view, sought));
  const line = closest && !isPrivate(closest.text) ? closest : undefined;
  const advice: string[] = [];
  const loose = { ...target, image: undefined, exact: false };
  const part = target.exact === false ? undefined : await locate(view, loose, undefined, roles);
  if (part?.kind === 'found') return [adviceOnPart(describeTarget(loose))];
  if (line && sought) {
    const spelt = line.text.replace(/[\s:*：]+$/, '');
    const corrected = { ...target, image: undefined, [target.label === undefined ? 'text' : 'label']: spelt };
    const isOther = new Phrase(sought, 'label').spansIn(line.text.split(' ')).length === 0;
    // A line that looks like the wanted text, or was read with doubt, may be that text misread.
    const isMisread =
      !isSure(line) || (await findLookalikes({ ...view, bounds: grow(line.box, 2) }, { text: sought })).length > 0;
    const phrase = new Phrase(sought, 'label');
    const isTypo = (phrase.nearest(line.text.split(' '))?.edits ?? Infinity) <= TYPO_SHARE * phrase.length;
    const works = isOther && isTypo && !isMisread && (await locate(view, corrected, undefined, roles)).kind === 'found';
    const paste = works ? ` If that is it, write: ${describeTarget(corrected)}` : '';
    if (isOther) advice.push(`Closest: ${JSON.stringify(line.text)} at ${formatPoint(centre(line.box))}.${paste}`);
  }
  const from = line?.box ?? around(centre(view.bounds));
  const all = sceneOf(view.frame)
    .controls()
    .filter(({ role, box, isDoubtful }) => wanted.includes(role) && !isDoubtful && contains(view.bounds, centre(box)));
  const nearest = inFrontDialog(view.frame, all)
    .sort((a, b) => gap(a.box, from) - gap(b.box, from))
    .slice(0, SHOWN.controls);
  const listed = await listOf(view, nearest.map(placeOf), texts);
  return listed.length > 0
    ? [...advice, all.length > listed.length ? 'The nearest controls:' : 'The controls on screen:', ...listed]
    : advice;
}

/** A target for each of the things that one could mean. */
export async function adviceOnTwins(view: View, points: readonly Point[], isPrivate: IsPrivate): Promise<string[]> {
  const scene = sceneOf(view.frame);
  const texts = await textsOn(view, isPrivate);
  const places = points.slice(0, SHOWN.twins).map((point): Place => {
    const control = scene.controlAt(point);
    const text = texts.find(({ box }) => contains(grow(box, 2), point));
    return control && !(text && control.isDoubtful)
      ? { ...placeOf(control), point }
      : { point, box: text?.box ?? around(point) };
  });
  return listOf(view, places, texts);
}

async function listOf(view: View, places: readonly Place[], texts: readonly ReadLine[]): Promise<string[]> {
  const lines: string[] = [];
  for (const place of places) {
    const target = await targetFor(view, place, texts);
    if (target)
      lines.push(`  ${place.control?.role ?? 'text'} at ${formatPoint(place.point)}: ${describeTarget(target)}`);
  }
  return lines;
}
