import {
  area,
  centre,
  contains,
  grow,
  intersection,
  overlaps,
  readingOrder,
  union,
  type Region,
} from '../../core/geometry.ts';
import type { Frame } from '../../image/frame.ts';
import { shapesOf } from '../../reader/layout.ts';
import { findEnclosures } from '../controls/boxes.ts';
import { isInput, isToggle, UNKNOWN_LOOK, type Control } from '../controls/control.ts';
import { findSurfaces } from '../controls/surfaces.ts';
import type { Group, Layer, Parts, SceneText } from '../parts.ts';
import { controlsAmong, lookOf, type Candidate } from './controls.ts';
import { iconsAmong, twistiesAmong } from './icons.ts';
import { asListIfArrowed, heldAgainstPeers, unstacked, withoutPanel } from './inputs.ts';
import { layersOf } from './layers.ts';
import type { Networks, Verdict } from './networks.ts';
import { doubtedIfGrey, usualContrastOf } from './paleness.ts';
import { linesParted, proposalsOf, unitOf } from './proposals.ts';
import { bestOfOverlapping, shareIn } from './overlaps.ts';
import { withOwnLabels, withoutRowIcons } from './toggle-rows.ts';

// These are probabilities.
const LIKELY = 0.5;
const DIMMED = 0.8;
const LEAST_LABEL = 0.1;

const SAME_SHARE = 0.7; // Of the larger of two boxes that stand for one thing.

/** Everything that the networks find on a frame. `proceed` throws once that is no longer wanted. */
export async function partsOf(frame: Frame, networks: Networks, proceed?: () => void): Promise<Parts> {
  const unit = unitOf(frame);
  const verdicts = await networks.judge(frame, proposalsOf(frame, unit), unit, proceed);
  const enclosures = findEnclosures(findSurfaces(frame), shapesOf(frame, 'faint'), unit);
  const candidates = controlsAmong(verdicts, unit);
  const cuts = candidates.filter((each) => isToggle(each) || each.role === 'slider').map(({ box }) => box);
  const lines = verdicts.filter(({ sources }) => sources.includes('text'));
  const texts = linesParted(frame, cuts, enclosures).map((box) => textAt(box, lines));
  const textBoxes = texts.map(({ box }) => box);
  const layers = layersOf(frame, verdicts, texts);
  const icons = await iconsAmong(frame, networks, verdicts, candidates, unit);
  const twisties = await twistiesAmong(frame, networks, verdicts, candidates, unit);
  const usualContrast = usualContrastOf(frame);
  const found = candidates
    .map((each) => asListIfArrowed(withLabels(each, candidates, texts, layers), icons, unit))
    .flatMap((each) => unstacked(each, enclosures, textBoxes, unit))
    .map((each) => withoutPanel(each, enclosures, unit))
    .map((each, _, all) => doubtedIfGrey(frame, heldAgainstPeers(frame, each, all), usualContrast))
    .sort((a, b) => readingOrder(a.box, b.box));
  const controls = withOwnLabels(withoutRowIcons(found, unit), textBoxes, unit);
  const pictures = [...icons, ...twisties.filter(({ box }) => !icons.some((icon) => overlaps(icon.box, box)))];
  pictures.sort((a, b) => readingOrder(a.box, b.box));
  return { layers, groups: groupsAmong(verdicts), controls, texts, pictures, enclosures };
}

function textAt(box: Region, lines: readonly Verdict[]): SceneText {
  const shared = (line: Verdict): number => area(intersection(line.box, box));
  const [line] = lines.filter((each) => shared(each) > 0).sort((a, b) => shared(b) - shared(a));
  if (!line) return { box, ...UNKNOWN_LOOK, isDimmed: false };
  return { box, ...lookOf(line), isDimmed: line.flags.dimmed >= DIMMED };
}

const isSame = (a: Region, b: Region): boolean => Math.min(shareIn(a, b), shareIn(b, a)) > SAME_SHARE;

function groupsAmong(verdicts: readonly Verdict[]): Group[] {
  const found = verdicts.filter(({ classes }) => classes.group >= LIKELY);
  return bestOfOverlapping(
    found,
    ({ classes }) => classes.group,
    (a, b) => isSame(a.box, b.box),
  ).map(({ box, classes, labels }) => {
    const [title] = labels.filter(({ confidence }) => confidence >= LEAST_LABEL).sort((a, b) => a.box.y - b.box.y);
    return { box, title: title?.box, confidence: classes.group };
  });
}

/** A label is in its control's own layer and on no other control, and no other control stands between the two. */
function withLabels(
  { guesses, ...control }: Candidate,
  all: readonly Candidate[],
  texts: readonly SceneText[],
  layers: readonly Layer[],
): Control {
  const layerOf = (box: Region): Layer | undefined => layers.find((layer) => contains(layer.box, centre(box)));
  const others = all.filter(({ role, box, isDoubtful }) => role !== 'icon' && !isDoubtful && box !== control.box);
  const isFree = (text: Region): boolean =>
    layerOf(text) === layerOf(control.box) &&
    !others.some(
      (other) => isInput(other) && shareIn(text, other.box) > SAME_SHARE && !overlaps(other.box, control.box),
    ) &&
    !others.some(({ box }) => standsBetween(box, text, control.box));
  const likely = guesses.filter(({ confidence }) => confidence >= LEAST_LABEL);
  const labels = texts.flatMap(({ box }, text) => {
    const own = likely.filter((guess) => Math.max(shareIn(box, guess.box), shareIn(guess.box, box)) > LIKELY);
    return own.length > 0 && isFree(box) ? { text, confidence: Math.max(...own.map((each) => each.confidence)) } : [];
  });
  return { ...control, labels: labels.sort((a, b) => b.confidence - a.confidence) };
}

/** Whether the shortest line from `text` to `control` runs through `other`, which is no part of either. */
function standsBetween(other: Region, text: Region, control: Region): boolean {
  const nearestIn = ({ x, y, width, height }: Region, to: Region): Region => ({
    x: Math.min(Math.max(centre(to).x, x), x + width - 1),
    y: Math.min(Math.max(centre(to).y, y), y + height - 1),
    width: 1,
    height: 1,
  });
  const end = nearestIn(control, text);
  const path = union(nearestIn(text, end), end);
  return overlaps(path, grow(other, -1)) && !overlaps(other, text) && !overlaps(other, control);
}
