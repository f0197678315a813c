import {
  area,
  bottom,
  centre,
  contains,
  encloses,
  formatRegion,
  gap,
  grow,
  intersection,
  overlaps,
  overlapX,
  sameRow,
  sameSize,
  union,
  type Region,
} from '../../core/geometry.ts';
import { onlyBarsOf, pageTopOf } from '../../image/browser-window.ts';
import { differences } from '../../image/difference.ts';
import { cachedFor } from '../../image/frame-cache.ts';
import { pixelsOf, type Frame } from '../../image/frame.ts';
import { inkDistance, inkOf } from '../../image/ink.ts';
import { frameKey } from '../../image/tiles.ts';
import { layoutOf } from '../../reader/layout.ts';
import { flatPanelsOf, hasShadow } from './flat-panels.ts';

const SAME_PX = 3; // By which an outline that has not moved can be found elsewhere.
const PANEL = { minHeights: 1.5, maxShare: 0.85, coversShare: 0.4 }; // Against the text, the screen, and the text's area.
const DIMMED = { contrastShare: 0.95, linesShare: 0.6, pixelsShare: 0.9, levels: 20 }; // The lightest backdrop in use takes a tenth.
const SAMPLE_STRIDE = 97; // Pixels. It is prime, so that the samples do not line up in columns.
const SHADOW_PX = 40; // Around a dialog.
const CUT_PX = 12; // So much of a line must show beside a panel.
const COVER_HEIGHTS = 2; // Of a text. A lower box with a text of its own in that place is a badge.
const HIDDEN_ROWS = 3; // A message that takes a row's place hides fewer.

const isSame = (a: Region, b: Region): boolean => encloses(grow(a, SAME_PX), b) && encloses(grow(b, SAME_PX), a);

/** A browser can end a pixel before the screen does, which gives its dimmed page an outline. */
const isWholePage = (frame: Frame, box: Region): boolean =>
  encloses(grow(box, SAME_PX), {
    x: 0,
    y: pageTopOf(frame),
    width: frame.width,
    height: frame.height - pageTopOf(frame),
  });

const boxesOf = (frame: Frame): Region[] =>
  [
    ...layoutOf(frame).boxes,
    ...layoutOf(frame, 'faint').boxes,
    ...flatPanelsOf(frame).filter((panel) => hasShadow(frame, panel)),
  ].filter((box) => !isWholePage(frame, box));

/** Whether a dialog, menu or message lies over `place` in `frame`, where in `under` there was none. */
export function isCoveredIn(frame: Frame, under: Frame, place: Region): boolean {
  return (
    sameSize(frame, under) &&
    cachedFor(frame, `covers ${formatRegion(place)} of ${frameKey(under)}`, () => covers(frame, under, place))
  );
}

function covers(frame: Frame, under: Frame, place: Region): boolean {
  const newOver = (boxes: Region[], oldBoxes: Region[]): Region[] =>
    boxes
      .filter((box) => overlaps(box, place) && area(intersection(box, place)) > PANEL.coversShare * area(place))
      .filter((box) => box.height > PANEL.minHeights * place.height && area(box) < PANEL.maxShare * area(frame))
      .filter((box) => !oldBoxes.some((old) => isSame(old, box) || hasMovedTo(box, old, boxes)));
  const panels = newOver(boxesOf(frame), boxesOf(under));
  const dimming = dimmingOf(frame, under);
  if (dimming === undefined) {
    const oldSurfaces = [...boxesOf(under), ...flatPanelsOf(under)];
    return (
      panels.some((panel) => hasBackdrop(panel, frame, under) || liesOver(panel, frame, under, boxesOf(under))) ||
      newOver(flatPanelsOf(frame), oldSurfaces).some((panel) => liesOver(panel, frame, under, oldSurfaces))
    );
  }
  const [then = 0, now = 0] = [under, frame].map((each) => inkDistance(inkOf(each, place).background, 0));
  const isBright = now > then * dimming + DIMMED.levels && now > then - DIMMED.levels;
  // Under a backdrop, the page's own panels can pass for new ones. Their text is dimmed with the rest.
  return isBright || panels.some((panel) => !standingLines(frame, under).some(({ box }) => encloses(panel, box)));
}

/** A button or a card that has moved up or down into a gap is no cover. */
const hasMovedTo = (box: Region, old: Region, boxes: readonly Region[]): boolean =>
  isSame({ ...old, y: box.y }, box) && !boxes.some((other) => isSame(old, other));

/** The lines that have not moved, and the share of its contrast that each has kept. */
function standingLines(frame: Frame, under: Frame): { box: Region; kept: number }[] {
  const now = layoutOf(frame, 'faint').lines;
  return layoutOf(under)
    .lines.filter((box) => box.y > pageTopOf(frame) && box.width > 2 * box.height)
    .filter((box) => now.some((line) => isSame(line, box)))
    .map((box) => ({ box, kept: inkOf(frame, box).contrast / inkOf(under, box).contrast }));
}

/** The share of its contrast that a backdrop leaves the page, if there is one. */
function dimmingOf(frame: Frame, under: Frame): number | undefined {
  const all = standingLines(frame, under);
  const faded = all.map(({ kept }) => kept).filter((kept) => kept < DIMMED.contrastShare);
  return faded.length > DIMMED.linesShare * all.length ? faded.sort()[faded.length >> 1] : undefined;
}

/** For a page with no line left to go by: all around the panel is darker, and the browser's bars say that it is the same page. */
function hasBackdrop(panel: Region, frame: Frame, under: Frame): boolean {
  const bars = onlyBarsOf(frame);
  if (standingLines(frame, under).length > 0 || differences(under, frame, { within: bars }).length > 0) return false;
  const then = pixelsOf(under);
  const now = pixelsOf(frame);
  let outside = 0;
  let darker = 0;
  for (let at = pageTopOf(frame) * frame.width; at < now.length; at += SAMPLE_STRIDE) {
    if (contains(panel, { x: at % frame.width, y: Math.floor(at / frame.width) })) continue;
    outside++;
    darker += +(inkDistance(now[at]!, 0) < DIMMED.contrastShare * inkDistance(then[at]!, 0));
  }
  return darker > DIMMED.pixelsShare * outside;
}

/** With no backdrop, a panel on top changes nothing beside it, and cuts through or hides what was there. */
function liesOver(panel: Region, frame: Frame, under: Frame, oldBoxes: Region[]): boolean {
  const changes = differences(under, frame, {}).filter((change) => overlaps(change, panel));
  if (changes.length === 0 || !changes.every((change) => encloses(grow(panel, SHADOW_PX), change))) return false;
  // A card that was there before, and that a dialog had hidden in part, has an outline that has not all changed.
  if (!encloses(grow(changes.reduce(union), SAME_PX), panel)) return false;
  // A window that has closed shows the one behind it, which may be only a little smaller.
  const hasClosed = (box: Region): boolean =>
    isSame(box, changes.reduce(union)) && !layoutOf(frame).boxes.some((now) => isSame(now, box));
  if (oldBoxes.some(hasClosed)) return false;
  const { lines, rules } = layoutOf(under);
  const old = [...rules, ...oldBoxes];
  if (old.some((each) => isSame({ ...each, y: panel.y, height: panel.height }, panel) && gap(each, panel) === 0))
    return false;
  const isCut = (each: Region): boolean =>
    overlaps(each, grow(panel, -SAME_PX)) && !encloses(grow(panel, CUT_PX), each) && !encloses(each, panel);
  const hidden = lines.filter((line) => encloses(panel, line));
  const rows = hidden.filter((line, at) => !hidden.slice(0, at).some((other) => sameRow(other, line)));
  return [...lines, ...old].some(isCut) || rows.length >= HIDDEN_ROWS;
}

/**
 * Whether a new box hides `place` and little else. One that had taken the text's place would have pushed the next line along.
 * With `isNamed`, the test expects a message there, so the box counts only while the rest of the text's row still shows.
 */
export function isUnderSmallPanel(frame: Frame, under: Frame, place: Region, isNamed: boolean): boolean {
  const isOver = (box: Region): boolean => contains(box, centre(place));
  const isRedrawn = (old: Region, box: Region): boolean =>
    (isOver(old) && Math.abs(old.height - box.height) <= SAME_PX) || hasMovedTo(box, old, boxesOf(frame));
  const panel = boxesOf(frame).find((box) => isOver(box) && !boxesOf(under).some((old) => isRedrawn(old, box)));
  if (!panel) return false;
  const changes = differences(under, frame).filter((change) => overlaps(change, panel));
  const isLocal = changes.length > 0 && encloses(grow(panel, SHADOW_PX), changes.reduce(union));
  // A window that has closed shows the one behind it.
  const hasClosed = (old: Region): boolean => encloses(old, panel) && !boxesOf(frame).some((now) => isSame(now, old));
  if (!isLocal || boxesOf(under).some(hasClosed) || isCoveredIn(under, frame, place)) return false;
  const { lines } = layoutOf(frame);
  const [next] = layoutOf(under)
    .lines.filter((line) => line.y > bottom(panel) && overlapX(line, panel) > 0)
    .sort((a, b) => a.y - b.y);
  if (next && !lines.some((line) => isSame(line, next))) return false;
  if (!lines.some((line) => encloses(grow(panel, -1), line))) return true;
  const staysInRow = lines.some((line) => sameRow(line, place) && !overlaps(line, panel));
  return panel.height > COVER_HEIGHTS * place.height && (!isNamed || staysInRow);
}
