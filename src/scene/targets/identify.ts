import { centre, contains, grow, type Point, type Region } from '../../core/geometry.ts';
import { textsOf, type Target } from '../../language/target.ts';
import { layoutOf } from '../../reader/layout.ts';
import { linesIn, type View } from '../../reader/reader.ts';
import { isToggle } from '../controls/control.ts';
import { sceneOf } from '../scene.ts';
import { anchorFor, type Anchor, type NewAnchor } from './anchor.ts';
import { descriptionsOf, type Clues, type Description } from './descriptions.ts';
import { isGreyedOut } from './greyed.ts';
import { hitAt, textsAround, type Hit } from './hit.ts';
import { locate } from './locate.ts';
import type { Location } from './location.ts';
import { findLandmarks, landmarkLines } from './narrow.ts';
import { trialsOf, type Trial } from './trial.ts';

const MOST_ON_TRIAL = 4; // Descriptions that are tried on changed frames. Each try reads those anew.

export interface Identity {
  /** With variables filled in, and no `image` yet. */
  target: Target;
  anchor: NewAnchor;
  hit: Hit;
}

type Outcome = 'right' | 'none' | 'wrong';

/**
 * Describes what is at `point` so that it can be found again. A description must pick it alone on this frame, and pick
 * nothing else on the frames before or on changed ones. The first that also finds it on all the changed ones is taken.
 */
export async function identify(seen: View, point: Point, clues: Clues): Promise<Identity | undefined> {
  const view = { ...seen, headings: new Map<string, Region[]>() };
  const texts = await textsAround(view, point, clues.isPrivate);
  const seeming = await hitAt(view, point, texts, clues.isTypedInto, clues.roles);
  const isIcon = clues.isNoToggle && seeming.kind === 'control' && isToggle(seeming.control);
  const hit: Hit = isIcon
    ? {
        kind: 'icon',
        box:
          layoutOf(view.frame).marks.find(
            (mark) => contains(mark, centre(seeming.box)) && mark.width < 2 * seeming.box.width,
          ) ?? seeming.box,
      }
    : seeming;
  if (hit.kind === 'icon' && (await linesIn(view, hit.box)).some(({ text }) => clues.isPrivate(text))) return undefined;
  const picture = hit.kind === 'icon' ? anchorFor(view.frame, { box: hit.box, lines: [], whole: [] }) : undefined;
  let trials: Trial[] | undefined;
  let tried = 0;
  let best: { identity: Identity; found: number } | undefined;
  for await (const { target, box } of asWritten(view, descriptionsOf(view, hit, point, texts, clues))) {
    if (!(await isSameOnceScrolled(view, { target, box }, picture, clues))) continue;
    const found = await locate(view, target, picture, clues.roles);
    if (found.kind !== 'found' || outcomeOf(found, box) !== 'right' || !(await isReadRight(view, target, clues)))
      continue;
    const match = found.match ?? {
      box,
      ...landmarkLines(await findLandmarks(view, target, 'label')),
      lines: [],
    };
    const outcomes: Outcome[] = [];
    for (const trial of (trials ??= trialsOf(view, hit.box))) {
      const there = { ...box, x: box.x + trial.box.x - hit.box.x, y: box.y + trial.box.y - hit.box.y };
      outcomes.push(
        outcomeOf(
          await locate({ ...trial.view, headings: new Map(view.headings) }, target, picture, clues.roles),
          there,
        ),
      );
    }
    const count = outcomes.filter((each) => each === 'right').length;
    if (
      !outcomes.includes('wrong') &&
      (!best || (count > best.found && rankOf(target) <= rankOf(best.identity.target)))
    )
      best = {
        identity: {
          target: isGreyedOut(view.frame, found) ? { ...target, pale: true } : target,
          hit,
          anchor: anchorFor(view.frame, match),
        },
        found: count,
      };
    if (best?.found === trials.length || ++tried === MOST_ON_TRIAL) break;
  }
  return best?.identity;
}

/** Whole texts need no key. A description that names only part of a text says so, unless it must be `exact`. */
async function* asWritten(view: View, descriptions: AsyncIterable<Description>): AsyncGenerator<Description, void> {
  for await (const { target: described, box } of descriptions) {
    const { exact, ...target } = described;
    const mayBePart = !exact && (target.text ?? target.label) !== undefined;
    const isPart = mayBePart && (await locate(view, target)).kind === 'missing';
    yield { target: isPart ? { ...target, exact: false } : target, box };
  }
}

/** A name outlasts a place, and a place a count, whatever the trials say. */
const rankOf = ({ text, label, icon, nth }: Target): number => (nth ? 2 : (text ?? label ?? icon) ? 0 : 1);

const outcomeOf = (found: Location, box: Region): Outcome =>
  found.kind !== 'found' ? 'none' : contains(grow(box, 2), found.point) ? 'right' : 'wrong';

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
