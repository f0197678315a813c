import { area, bottom, overlapX, overlapY, right, type Region, type Size } from '../../core/geometry.ts';
import { SOURCES, type Proposal } from './proposals.ts';

/** The proposals of a screen as the second network takes them. */
export interface Graph {
  /** Left, top, right and bottom of each proposal, in units of the screen's usual text. */
  boxes: Float32Array;
  traits: Float32Array;
  /** For each proposal, the number of the one in each of its slots. An empty slot has its own number. */
  neighbours: Int32Array;
}

type Relation = 'inside' | 'left' | 'right' | 'above' | 'below' | 'around';

// How many of the nearest texts, and of the nearest other things, a proposal is told of in each direction.
const TEXT_SLOTS: Record<Relation, number> = { inside: 2, left: 3, right: 2, above: 4, below: 1, around: 1 };
const OTHER_SLOTS: Record<Relation, number> = { inside: 1, left: 1, right: 1, above: 1, below: 1, around: 2 };
const TEXT_RANGES = rangesOf(TEXT_SLOTS, 0);
export const LABEL_SLOTS = TEXT_RANGES.around.end;
const OTHER_RANGES = rangesOf(OTHER_SLOTS, LABEL_SLOTS);
export const SLOTS = OTHER_RANGES.around.end;
export const TRAITS = SOURCES.length + 7;

const OFF_LINE = { units: 1.5, cost: 8 }; // How far out of line a neighbour to the side may be, and what a pixel of that costs.
const OFF_COLUMN = { units: 6, cost: 1.5 };
const TITLE_UNITS = 0.7; // A text this near a box's top border counts as inside it.
const ROW_COST = 4; // Inside a box, a text in a higher row comes before one further left.
const USUAL_UNIT_PX = 13;

type Ranges = Record<Relation, { start: number; end: number }>;

function rangesOf(counts: Record<Relation, number>, first: number): Ranges {
  let end = first;
  const ranges = Object.entries(counts).map(([relation, count]) => [relation, { start: end, end: (end += count) }]);
  return Object.fromEntries(ranges) as Ranges;
}

export function graphOf(proposals: readonly Proposal[], screen: Size, unit: number): Graph {
  const neighbours = new Int32Array(proposals.length * SLOTS);
  const traits: number[] = [];
  const isText = proposals.map(({ sources }) => sources.includes('text'));
  const isOther = proposals.map(({ sources }) => sources.some((source) => source !== 'text'));
  const distances = new Float32Array(SLOTS);
  for (const [index, { box, sources }] of proposals.entries()) {
    const slots = neighbours.subarray(index * SLOTS, (index + 1) * SLOTS).fill(index);
    distances.fill(Infinity);
    let textsInside = 0;
    let othersInside = 0;
    for (let other = 0; other < proposals.length; other++) {
      const relation = other === index ? undefined : relationOf(box, proposals[other]!.box, unit);
      if (!relation) continue;
      const distance = distanceOf(relation, box, proposals[other]!.box);
      const across = relation === 'inside' ? right(box) - right(proposals[other]!.box) : distance;
      if (isText[other]) keepNearest(slots, distances, TEXT_RANGES[relation], other, distance);
      if (isOther[other]) keepNearest(slots, distances, OTHER_RANGES[relation], other, across);
      if (relation === 'inside' && isText[other]) textsInside++;
      else if (relation === 'inside') othersInside++;
    }
    traits.push(
      ...SOURCES.map((source) => Number(sources.includes(source))),
      box.x / screen.width,
      box.y / screen.height,
      right(box) / screen.width,
      bottom(box) / screen.height,
      Math.log(unit / USUAL_UNIT_PX),
      Math.log1p(textsInside),
      Math.log1p(othersInside),
    );
  }
  const edges = proposals.flatMap(({ box }) => [box.x, box.y, right(box), bottom(box)]);
  return { boxes: Float32Array.from(edges, (edge) => edge / unit), traits: Float32Array.from(traits), neighbours };
}

function relationOf(box: Region, other: Region, unit: number): Relation | undefined {
  const across = overlapX(box, other);
  const down = overlapY(box, other);
  if (across > box.width / 2 && down > box.height / 2 && area(other) > area(box)) return 'around';
  const isOnTop = Math.abs(other.y + other.height / 2 - box.y) < TITLE_UNITS * unit && down > 0;
  if (across > other.width / 2 && (down > other.height / 2 || isOnTop)) return 'inside';
  if (across <= 2 && down > -OFF_LINE.units * unit && (down > 0 || across < down))
    return other.x < box.x ? 'left' : 'right';
  if (across > -OFF_COLUMN.units * unit) return other.y < box.y ? 'above' : 'below';
  return undefined;
}

function distanceOf(relation: Relation, box: Region, other: Region): number {
  if (relation === 'around') return area(other);
  if (relation === 'inside') return other.x - box.x + ROW_COST * (other.y - box.y);
  const apartX = Math.max(0, -overlapX(box, other));
  const apartY = Math.max(0, -overlapY(box, other));
  if (relation === 'left' || relation === 'right') return apartX + OFF_LINE.cost * apartY;
  return apartY + OFF_COLUMN.cost * apartX + Math.abs(other.x - box.x) / OFF_LINE.cost;
}

function keepNearest(
  slots: Int32Array,
  distances: Float32Array,
  { start, end }: Ranges[Relation],
  other: number,
  distance: number,
): void {
  if (end === start || distance >= distances[end - 1]!) return;
  let at = end - 1;
  for (; at > start && distance < distances[at - 1]!; at--) {
    slots[at] = slots[at - 1]!;
    distances[at] = distances[at - 1]!;
  }
  slots[at] = other;
  distances[at] = distance;
}
