import { isDeepStrictEqual } from 'node:util';
import { centre, contains, grow, type Point, type Region } from '../../core/geometry.ts';
import { textsOf, type Target } from '../../language/target.ts';
import { layoutOf } from '../../reader/layout.ts';
import { linesIn, type ReadLine, type View } from '../../reader/reader.ts';
import { isToggle } from '../controls/control.ts';
import { isWeak, labelsOf } from '../controls/labels.ts';
import { sceneOf } from '../scene.ts';
import { TextKinds } from '../text/kinds.ts';
import { anchorFor, type Anchor, type NewAnchor } from './anchor.ts';
import { isValue, type Clues, type Description } from './clues.ts';
import { descriptionsOf } from './descriptions.ts';
import { isGreyedOut } from './greyed.ts';
import { hitAt, textsAround, type Hit } from './hit.ts';
import { locate } from './locate.ts';
import type { Location } from './location.ts';
import { findLandmarks, landmarkLines } from './narrow.ts';
import { withOtherData } from './other-data.ts';
import { trialsOf, type Trial } from './trial.ts';

const MOST_ON_TRIAL = 3; // Descriptions that are tried on changed frames, besides those that are wanted.
const LAST_RESORT = 2; // A description of this rank is taken only if there is no better one.

export interface Identity {
  /** With variables filled in, and no `image` yet. */
  target: Target;
  anchor: NewAnchor;
  hit: Hit;
}

interface Candidate extends Identity {
  rank: number;
  /** On how many of the changed frames it found nothing. */
  misses: number;
}

type Outcome = 'right' | 'none' | 'rivalled' | 'wrong';

/** The best description of what is at `point`. */
export const identify = async (seen: View, point: Point, clues: Clues): Promise<Identity | undefined> =>
  (await identities(seen, point, clues, 1))[0];

/**
 * Up to `wanted` descriptions of what is at `point`, the best first. Each picks it alone on this frame, and picks nothing
 * else on the frames before or on changed ones. The more of the changed frames it finds it on, the better it is.
 */
export async function identities(seen: View, point: Point, clues: Clues, wanted: number): Promise<Identity[]> {
  const view = { ...seen, headings: new Map<string, Region[]>() };
  const texts = await textsAround(view, point, clues.isPrivate);
  const hit = await meantHit(view, point, texts, clues);
  if (hit.kind === 'icon' && (await linesIn(view, hit.box)).some(({ text }) => clues.isPrivate(text))) return [];
  const picture = hit.kind === 'icon' ? anchorFor(view.frame, { box: hit.box, lines: [], whole: [] }) : undefined;
  const kinds = new TextKinds(view.frame, texts, { isValue: (text) => isValue(text, clues), dialog: clues.dialog });
  const otherData = clues.mustOutlastData ? withOtherData(view, kinds, hit.box, clues) : undefined;
  const trials = trialsOf(view, hit.box);
  const outcomeOn = async (trial: Trial, { target, box }: Description): Promise<Outcome> => {
    const there = { ...box, x: box.x + trial.box.x - hit.box.x, y: box.y + trial.box.y - hit.box.y };
    const changed = { ...trial.view, headings: new Map(view.headings) };
    return outcomeOf(await locate(changed, target, picture, clues.roles), there);
  };

  const passed: Candidate[] = [];
  let tried = 0;
  for await (const description of asWritten(view, descriptionsOf(view, kinds, hit, point, clues))) {
    const { target, box } = description;
    const rank = rankOf(description);
    if (passed.some((each) => isDeepStrictEqual(each.target, target))) continue;
    if (rank >= LAST_RESORT && passed.some((each) => each.rank < rank)) {
      if (target.nth) break;
      continue;
    }
    if (!(await isSameOnceScrolled(view, description, picture, clues))) continue;
    const found = await locate(view, target, picture, clues.roles);
    if (found.kind !== 'found' || outcomeOf(found, box) !== 'right' || !(await isReadRight(view, target, clues)))
      continue;
    const withData = otherData ? await outcomeOn(otherData, description) : 'right';
    if (withData === 'wrong' || withData === 'rivalled') continue;
    const outcomes: Outcome[] = [withData];
    for (const trial of trials) outcomes.push(await outcomeOn(trial, description));
    if (!outcomes.includes('wrong')) {
      const match = found.match ?? { box, ...landmarkLines(await findLandmarks(view, target, 'label')), lines: [] };
      passed.push({
        target: isGreyedOut(view.frame, found) ? { ...target, pale: true } : target,
        hit,
        anchor: anchorFor(view.frame, match),
        rank,
        misses: outcomes.filter((each) => each !== 'right').length,
      });
    }
    if (passed.filter(({ misses }) => misses === 0).length === wanted || ++tried === MOST_ON_TRIAL + wanted) break;
  }
  return passed
    .sort((a, b) => a.rank - b.rank || a.misses - b.misses)
    .filter(({ rank }, at) => at === 0 || rank < LAST_RESORT)
    .slice(0, wanted)
    .map(({ target, anchor }) => ({ target, anchor, hit }));
}

async function meantHit(view: View, point: Point, texts: readonly ReadLine[], clues: Clues): Promise<Hit> {
  const hit = await hitAt(view, point, texts, clues.isTypedInto, clues.roles);
  if (!clues.isNoToggle || hit.kind !== 'control' || !isToggle(hit.control)) return hit;
  // A label still finds it, also where its other state is not recognised.
  if (labelsOf(sceneOf(view.frame), hit.control).some((link) => !isWeak(link))) return hit;
  const isOwn = (mark: Region): boolean => contains(mark, centre(hit.box)) && mark.width < 2 * hit.box.width;
  return { kind: 'icon', box: layoutOf(view.frame).marks.find(isOwn) ?? hit.box };
}

/** Whole texts need no key. A description that names only part of a text says so, unless it must be `exact`. */
async function* asWritten(view: View, descriptions: AsyncIterable<Description>): AsyncGenerator<Description, void> {
  for await (const description of descriptions) {
    const { exact, ...target } = description.target;
    const mayBePart = !exact && (target.text ?? target.label) !== undefined;
    const isPart = mayBePart && (await locate(view, target)).kind === 'missing';
    yield { ...description, target: isPart ? { ...target, exact: false } : target };
  }
}

/** A name outlasts a place, and anything outlasts a count, whatever the trials say. */
function rankOf({ target: { text, label, icon, column, within, nth }, isLastResort }: Description): number {
  if (nth) return LAST_RESORT + (within ? 1 : 2);
  return isLastResort ? LAST_RESORT : (text ?? label ?? icon ?? column) ? 0 : 1;
}

function outcomeOf(found: Location, box: Region): Outcome {
  if (found.kind !== 'found') return found.kind === 'ambiguous' ? 'rivalled' : 'none';
  return contains(grow(box, 2), found.point) ? 'right' : 'wrong';
}

/** A replay scrolls only until it finds something. On the way here, that must be this thing or nothing. */
async function isSameOnceScrolled(
  view: View,
  { target, box }: Description,
  picture: Anchor | undefined,
  clues: Clues,
): Promise<boolean> {
  for (const earlier of clues.unscrolled ?? []) {
    const found = await locate({ ...earlier, headings: view.headings }, target, picture, clues.roles);
    const isSame =
      found.kind === 'found' &&
      Math.abs(found.box.x - box.x) <= box.height &&
      Math.abs(found.box.width - box.width) <= 2 * box.height;
    if (found.kind !== 'missing' && !isSame) return false;
  }
  return true;
}

/** A target overlooks a letter's case and the like, so it would work with a misreading. People read it too. */
async function isReadRight(view: View, target: Target, { shareOfValues }: Clues): Promise<boolean> {
  const words = textsOf({ ...target, icon: undefined }).filter(
    (text) => shareOfValues(text) < 1 && /\p{L}{3}/u.test(text),
  );
  for (const text of words) {
    const { matches } = await view.reader.find(
      view.frame,
      text,
      { strictness: 'exact', also: sceneOf(view.frame).partedTexts() },
      view.progress,
    );
    if (matches.length === 0) return false;
  }
  return true;
}
