import {
  area,
  around,
  centre,
  contains,
  encloses,
  grow,
  intersection,
  overlaps,
  right,
  sameSize,
  smallest,
  union,
  type Point,
  type Region,
} from '../../core/geometry.ts';
import { pageTopOf } from '../../image/browser-window.ts';
import { differences } from '../../image/difference.ts';
import type { Frame } from '../../image/frame.ts';
import { layoutOf, shapesOf } from '../../reader/layout.ts';
import { digestOf } from '../../reader/line-ink.ts';
import { isInput } from './control.ts';
import { placesOfLists } from './list-arrow.ts';
import { sceneOf } from '../scene.ts';

// A unit is the height of the screen's usual text.
const PANE_UNITS = { width: 6, height: 5 }; // Nothing smaller scrolls.
const THUMB = { maxUnits: 1.3, minAspect: 2.5, minWidthPx: 3 }; // Of a scroll bar.
const WHEEL = { stepPx: 8, marginUnits: 0.8 }; // Between the places that are tried, and from the pane's side.
const MOVED = { lines: 2, minUnits: 3, changedShare: 0.5 }; // Less is a row that lit up under the pointer.

export interface Movement {
  region: Region;
  /** Undefined if nothing that was on screen still is. */
  px?: number;
}

/** The places that may scroll, the likeliest first. Some scroll bars show only while they move, so only trying tells. */
export function panesOf(frame: Frame, bounds: Region): Region[] {
  const scene = sceneOf(frame);
  const { unit } = scene;
  // The wheel anywhere else would close it.
  const menu = scene.layers().find(({ kind }) => kind === 'menu');
  if (menu) return [intersection(menu.box, bounds), intersection(scene.dialog() ?? bounds, bounds)];
  const main = intersection(scene.dialog() ?? bounds, bounds);
  const isRoomy = ({ width, height }: Region): boolean =>
    width >= PANE_UNITS.width * unit && height >= PANE_UNITS.height * unit;
  const besideThumbs = shapesOf(frame, 'normal')
    .filter(
      ({ width, height }) =>
        width >= THUMB.minWidthPx &&
        width <= THUMB.maxUnits * unit &&
        height >= Math.max(THUMB.minAspect * width, 2 * unit),
    )
    .map(({ x, y, height }) => ({ x: x - PANE_UNITS.width * unit, y, width: PANE_UNITS.width * unit, height }));
  const textAreas = scene
    .controls()
    .filter(({ role, box }) => role === 'field' && isRoomy(box))
    .map(({ box }) => box);
  const filled = (box: Region): boolean => scene.texts().filter((text) => encloses(box, text)).length > 2;
  const panels = [...scene.panels(), ...textAreas]
    .filter((panel) => isRoomy(panel) && filled(panel))
    .sort((a, b) => area(b) - area(a));
  const sidebar = { ...main, width: Math.round(main.width / 6) };
  const all = [...besideThumbs.filter((pane) => right(pane) < right(main) - 2 * unit), ...panels, sidebar].filter(
    (pane) => contains(main, centre(pane)),
  );
  return [
    main,
    ...all.filter(
      (pane, at) => !all.slice(0, at).some((other) => contains(other, centre(pane)) && contains(pane, centre(other))),
    ),
  ];
}

/** Over a list or a number, the wheel changes the value. So this is the place nearest the middle with none above or below it. */
export function wheelPointIn(frame: Frame, pane: Region): Point {
  const scene = sceneOf(frame);
  const middle = centre(pane);
  const margin = Math.round(WHEEL.marginUnits * scene.unit);
  const holder =
    smallest(scene.panels().filter((panel) => contains(panel, middle) && panel.width > pane.width / 2)) ?? pane;
  const { x: left, width } = grow(intersection(holder, pane), -margin);
  const inputs = scene
    .controls()
    .filter(isInput)
    .filter(({ box }) => box.y > pageTopOf(frame) && overlaps(box, pane) && !encloses(box, grow(pane, -margin)));
  const xs = Array.from({ length: Math.max(0, width / WHEEL.stepPx) }, (_, step) => left + step * WHEEL.stepPx).sort(
    (a, b) => Math.abs(a - middle.x) - Math.abs(b - middle.x),
  );
  const clearOf = (risks: { box: Region }[]): number | undefined => {
    const isFree = (spot: Region): boolean => !risks.some(({ box }) => overlaps(grow(box, margin, 2), spot));
    return xs.find((x) => isFree({ ...pane, x, width: 1 })) ?? xs.find((x) => isFree(around({ x, y: middle.y })));
  };
  const lists = placesOfLists(scene)
    .filter((box) => box.y > pageTopOf(frame) && overlaps(box, pane))
    .map((box) => ({ box }));
  const others = inputs.filter(({ role }) => role !== 'field');
  // Where every place is taken, a field is the lesser risk: few of them hold a number.
  const x = clearOf([...inputs, ...lists]) ?? clearOf([...others, ...lists]) ?? clearOf(inputs) ?? clearOf(others);
  return { x: x ?? Math.max(pane.x, left), y: middle.y };
}

/** What has scrolled between two frames, if anything has. */
export function movementBetween(
  before: Frame,
  after: Frame,
  ignored: readonly Region[],
  axis: 'x' | 'y' = 'y',
): Movement | undefined {
  if (!sameSize(before, after)) return undefined;
  const changes = differences(before, after, { layers: [{ regions: [...ignored], count: false }] });
  const changed = (frame: Frame): Region[] =>
    layoutOf(frame).lines.filter((line) => changes.some((change) => overlaps(change, line)));
  const old = changed(before);
  const now = changed(after);
  const shifts = new Map<number, Region[]>();
  const sizeOf = (line: Region): string => `${line[axis === 'y' ? 'x' : 'y']} ${line.width} ${line.height}`;
  const bySize = new Map<string, Region[]>();
  for (const line of old) bySize.set(sizeOf(line), [...(bySize.get(sizeOf(line)) ?? []), line]);
  for (const line of now)
    for (const was of bySize.get(sizeOf(line)) ?? [])
      if (was[axis] !== line[axis] && digestOf(before, was) === digestOf(after, line))
        shifts.set(was[axis] - line[axis], [...(shifts.get(was[axis] - line[axis]) ?? []), line]);
  const [best] = [...shifts].sort((a, b) => b[1].length - a[1].length);
  const stayed = now.filter((line) => bySize.get(sizeOf(line))?.some((was) => was[axis] === line[axis]));
  const moved = [...old, ...now].filter((line) => !stayed.some((each) => overlaps(each, line)));
  const isShifted = !!best && best[1].length >= MOVED.lines;
  if (moved.length < MOVED.lines && !isShifted) return undefined;
  const region = [...moved, ...(best?.[1] ?? [])].reduce(union);
  if (
    !isShifted &&
    (region.height < MOVED.minUnits * sceneOf(after).unit || stayed.length > MOVED.changedShare * now.length)
  )
    return undefined;
  return { region, px: isShifted ? Math.abs(best[0]) : undefined };
}
