import {
  around,
  centre,
  contains,
  gap,
  overlaps,
  overlapX,
  sameRow,
  type Point,
  type Region,
} from '../../core/geometry.ts';
import type { Frame } from '../../image/frame.ts';
import { SIDES, type Target } from '../../language/target.ts';
import { isSure, type ReadLine, type View } from '../../reader/reader.ts';
import { isInput } from '../controls/control.ts';
import { sceneOf } from '../scene.ts';
import { isWording, type TextKinds } from '../text/kinds.ts';
import { isNamedByGoal, isValue, type Clues, type Description } from './clues.ts';
import { barePlacings } from './describe.ts';
import { headingOver } from './heading.ts';
import type { Hit } from './hit.ts';
import { namesFor } from './names.ts';
import { countedPlacings, landmarksFor, placingsBy } from './placings.ts';
import { entryAround } from './relations.ts';
import { descriptionsInRow, inColumn, keyColumnOf, keyOfRow } from './row-descriptions.ts';

const TRIED = { landmarks: 3, nth: 12 }; // Each try is a search.
const UNSURE_TIER = 2; // The landmarks that are a last resort.
const NEAR_UNITS = 10; // Of the usual text's height. Between a control and a text further off, much can come.
const MOST_WORDS = 5; // In a landmark.

/** Ways to name what was hit, as a person would, the best first. None has been tried. */
export async function* descriptionsOf(
  view: View,
  kinds: TextKinds,
  hit: Hit,
  point: Point,
  clues: Clues,
): AsyncGenerator<Description, void> {
  const { frame } = view;
  const { box } = hit;
  const names = hit.kind === 'blank' ? [] : namesFor(view, hit, point, kinds.texts, clues);
  const showsValue = ({ text, label }: Target): boolean => clues.shareOfValues(text ?? label ?? '') > 0;
  const isLabelled = hit.kind === 'control' && isInput(hit.control) && names[0]?.target.label !== undefined;
  const isOwnKey = hit.kind === 'text' && names.some(({ target }) => showsValue(target));
  const key = isLabelled || isOwnKey ? undefined : keyOfRow(view, kinds, box, clues);
  if (key) yield* descriptionsInRow(view, kinds, { hit, point, names }, key, clues);
  if (key && hit.kind !== 'blank') return;
  if (hit.kind === 'blank')
    return yield* byOffset(point, tiersOf(frame, kinds, box, {}, clues).flat(), sceneOf(frame).unit);

  if (clues.mustOutlastData && names.some((name) => isUnnamedRecord(frame, kinds, name, clues))) return;
  const cardKey = keyOfCard(frame, kinds, box, clues);
  async function* placed(name: Description): AsyncGenerator<Description, void> {
    const { target } = name;
    const isWhole = showsValue(target) && (hit.kind !== 'text' || target.text === hit.line.text);
    const column = isWhole && hit.kind === 'text' && inColumn(await keyColumnOf(view, box, kinds.texts, clues));
    const anywhere = { ...target, ...(isWhole && { exact: true }) };
    const at = (place: Target): Description => ({ ...name, target: { ...anywhere, ...column, ...place } });
    if (cardKey && !showsValue(target) && !isLabelled) yield at({ within: cardKey.text, exact: true });
    if (hit.kind !== 'control' && target.role) yield at({});
    yield* barePlacings({ box, control: hit.kind === 'control' ? hit.control : undefined }, target).map(at);
    if (hit.kind === 'text' && !target.role && sceneOf(frame).menuAt(box)) yield at({ role: 'menuitem' });
    for (const { text } of showsValue(target) ? [] : keysNear(kinds, box, clues)) yield at({ near: text, exact: true });
    // An icon's picture finds it with no landmark at all, so any that is far off is the greater risk.
    const isFar = (place: Target): boolean => {
      const texts = hit.kind === 'icon' ? [place.near, ...SIDES.map((side) => place[side])] : [place.near];
      const isOff = (line: ReadLine): boolean => gap(line.box, box) > NEAR_UNITS * sceneOf(frame).unit;
      return !!clues.mustOutlastData && kinds.texts.some((line) => texts.includes(line.text) && isOff(line));
    };
    const places = tiersOf(frame, kinds, box, target, clues)
      .flatMap((landmarks, tier) =>
        [...placingsBy(frame, kinds, box, landmarks)].map((place) => ({
          place,
          tier: isFar(place) ? UNSURE_TIER + 1 : tier,
        })),
      )
      // Another value is in another row.
      .filter(({ place }) => !showsValue(target) || (place.within ?? place.below))
      .sort((a, b) => a.tier - b.tier);
    for (const { place, tier } of places) yield { ...at(place), ...(tier >= UNSURE_TIER && { isLastResort: true }) };
    // What was taken for the heading may be none.
    if (column) yield { ...name, target: anywhere, isLastResort: true };
  }
  function* counted(name: Description): Generator<Description, void> {
    const landmarks = tiersOf(frame, kinds, box, name.target, clues).flat();
    // Another value is at another place among its twins.
    for (const place of showsValue(name.target) || cardKey
      ? []
      : countedPlacings(kinds, box, name.target, landmarks, TRIED.nth))
      yield { ...name, target: { ...name.target, ...place } };
  }
  for (const name of names.filter(({ isLastResort }) => !isLastResort)) yield* placed(name);
  for (const name of names.filter(({ isLastResort }) => isLastResort)) yield* placed(name);
  for (const name of names) yield* counted(name);
}

/** The texts that may say where `box` is: the app's own wording, then plain texts, and then prose and the texts of other panels. */
function tiersOf(frame: Frame, kinds: TextKinds, box: Region, name: Target, clues: Clues): ReadLine[][] {
  const scene = sceneOf(frame);
  const all = landmarksFor(kinds, box, name).filter(
    (line) =>
      clues.shareOfValues(line.text) === 0 &&
      kinds.of(line) !== 'content' &&
      scene.isDimmed(line.box) === scene.isDimmed(box),
  );
  if (!clues.mustOutlastData) return [all];
  const lasting = all.filter((line) => isSure(line) && (kinds.of(line) !== 'data' || isNamedByGoal(line.text, clues)));
  // A sentence is wrapped elsewhere in another window.
  const isProse = ({ text }: ReadLine): boolean => text.split(' ').length > MOST_WORDS || /^\p{Ll}/u.test(text);
  const tierOf = (line: ReadLine): number => {
    if (kinds.of(line) === 'title') return 0;
    if (isProse(line) && !isWording(kinds.of(line))) return UNSURE_TIER;
    const isAside = kinds.areApart(line.box, box) && overlapX(line.box, box) <= 0;
    return isAside && !isWording(kinds.of(line)) ? UNSURE_TIER : Number(kinds.of(line) === 'plain');
  };
  return [0, 1, UNSURE_TIER].map((tier) => lasting.filter((line) => tierOf(line) === tier));
}

/** Whether the name is that of a record under a column's heading, which the goal does not ask for. */
function isUnnamedRecord(frame: Frame, kinds: TextKinds, { target, box }: Description, clues: Clues): boolean {
  const name = target.text ?? target.label;
  const [line, twin] = kinds.texts.filter(({ text }) => text === name);
  if (!line || twin || !sameRow(line.box, box) || clues.shareOfValues(line.text) > 0) return false;
  if (sceneOf(frame).roleAt(centre(line.box))) return false;
  if (kinds.of(line) !== 'data' || isNamedByGoal(line.text, clues)) return false;
  const heading = headingOver(frame, line.box, kinds.texts);
  return !!heading && kinds.peersOf(line).some((peer) => headingOver(frame, peer.box, kinds.texts) === heading);
}

/** The variable's value that heads the card which `box` is on. */
function keyOfCard(frame: Frame, kinds: TextKinds, box: Region, clues: Clues): ReadLine | undefined {
  if (kinds.dialogAt(box) ?? sceneOf(frame).menuAt(box)) return undefined;
  return kinds.inLayerOf(box).find((line) => {
    const isKey = isValue(line.text, clues) && kinds.of(line) === 'data' && !overlaps(line.box, box);
    const card = isKey && entryAround(frame, line.box);
    return card && contains(card, centre(box));
  });
}

const keysNear = (kinds: TextKinds, box: Region, clues: Clues): ReadLine[] =>
  kinds
    .inLayerOf(box)
    .filter((line) => !overlaps(line.box, box))
    .sort((a, b) => gap(a.box, box) - gap(b.box, box))
    .slice(0, TRIED.landmarks)
    .filter((line) => isValue(line.text, clues) && kinds.of(line) !== 'content');

/** For a blank place, such as an empty editor. The offset is written down, so that a reader sees what is clicked. */
function* byOffset(point: Point, texts: readonly ReadLine[], textHeight: number): Generator<Description, void> {
  const names = texts.filter(({ text }) => /^\p{L}[\p{L} ]{2,}$/u.test(text));
  for (const { text, box } of names
    .sort((a, b) => gap(a.box, around(point)) - gap(b.box, around(point)))
    .slice(0, TRIED.landmarks))
    yield {
      target: { text, offset: { x: point.x - centre(box).x, y: point.y - centre(box).y }, textHeight },
      box: around(point, box.height),
    };
}
