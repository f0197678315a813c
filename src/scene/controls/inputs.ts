import {
  bottom,
  centre,
  contains,
  encloses,
  grow,
  intersection,
  overlaps,
  readingOrder,
  right,
  sameRow,
  union,
  whole,
  type Region,
} from '../../core/geometry.ts';
import { brightnessOf, chromaOf, colourAt, fillOf, surroundingsOf } from '../../image/colours.ts';
import { colourDistance, type Frame } from '../../image/frame.ts';
import { layoutOf } from '../../reader/layout.ts';
import { adjoins, type Enclosure } from './boxes.ts';
import { isToggle, type Control } from './control.ts';
import { uprightBetween } from './grid.ts';
import { isListArrow, signIn } from './signs.ts';

// A unit is the height of the screen's usual text.
export const ONE_LINE_UNITS = 4.6; // A field with a floating label is nearly this high. Above it are text areas and panels.
const FIELD = { minWidthUnits: 1.9, maxHeightShare: 0.75, chroma: 28, levels: 110, white: 227, indentUnits: 4 }; // Its fill is quiet.
const INNER_CONTROL_UNITS = 1.5; // A lower box inside another is a badge or a selection.
const TOOLBAR_PARTS = 4; // A caret and a selection make fewer.
const INK_LEVELS = 30; // Of 255. A gradient differs less from its middle.
const CENTRED = { px: 3, share: 0.06, gapUnits: 1.6, longUnits: 14, padUnits: 1.2, buttonUnits: 25 }; // A longer text with no padding is a value.
const ARROW = { reachUnits: 2.6, maxUnits: 1.9, gapUnits: 0.22, capShare: 0.5, besideUnits: 1.1 }; // At the end of a list.
const ICON_ASPECT = 1.5; // Anything squarer in a button is no word.
const UNDERLINE = { minUnits: 5, heightUnits: 2.5, levels: 50, maxShare: 0.75, indentUnits: 1.2 }; // A separator is fainter.

export interface Surroundings {
  frame: Frame;
  unit: number;
  texts: readonly Region[];
  toggles: readonly Control[];
}

/** Fields, drop-down lists and buttons. */
export function findInputs(on: Surroundings, enclosures: readonly Enclosure[]): Control[] {
  const { frame, unit, toggles } = on;
  const boxes = enclosures.filter(
    (box) =>
      box.height < FIELD.maxHeightShare * frame.height &&
      !toggles.some((toggle) => encloses(grow(toggle.box, unit / 2), box)),
  );
  const single = boxes.filter((box) => !box.isStacked || box.width > 2 * FIELD.indentUnits * unit);
  const controls = single.flatMap((box) => (isPanel(on, box, boxes) ? [] : (classify(on, box) ?? [])));
  const boxed = asFieldsByStyle(frame, withoutHeadings(withArrowButtons(controls)));
  const underlined = findUnderlined(on, [...boxes, ...toggles.map(({ box }) => box)]);
  return [...boxed, ...underlined, ...findBareLists(on, [...boxed, ...underlined])];
}

function isPanel({ toggles, texts, unit }: Surroundings, box: Region, all: readonly Region[]): boolean {
  // A low field on a band is told from a selection by the label before it.
  const isLabelled = (other: Region): boolean =>
    box.height > 2 * other.height &&
    texts.some((text) => encloses(box, text) && sameRow(text, other) && text.x < other.x - 2 * unit);
  const isControl = (other: Region): boolean =>
    other !== box &&
    encloses(box, other) &&
    other.width > 2 * other.height &&
    (box.height > ONE_LINE_UNITS * unit ||
      isLabelled(other) ||
      (other.height > INNER_CONTROL_UNITS * unit && box.height > other.height + unit / 2));
  const isTool = (other: Region): boolean =>
    other !== box &&
    encloses(grow(box, 1), other) &&
    other.height > box.height - unit / 2 &&
    other.width < box.width / 2;
  return (
    all.filter(isTool).length > 2 ||
    all.some(isControl) ||
    toggles.some(
      (toggle) =>
        isToggle(toggle) &&
        encloses(box, toggle.box) &&
        (box.height > ONE_LINE_UNITS * unit || toggle.role !== 'radio'),
    )
  );
}

function classify(on: Surroundings, enclosure: Enclosure): Control | undefined {
  const { frame, unit } = on;
  const { x, y, width, height, radius, isStacked } = enclosure;
  const box = { x, y, width, height };
  const fill = fillOf(frame, box);
  const isQuiet =
    chromaOf(fill) < FIELD.chroma &&
    (colourDistance(fill, surroundingsOf(frame, box)) < FIELD.levels || brightnessOf(fill) > FIELD.white);
  const isAtEdge = x <= 1 || right(box) >= frame.width - 1;
  const field: Control = { role: 'field', box, isDoubtful: isStacked || !isQuiet || isAtEdge, isStacked };
  if (height > ONE_LINE_UNITS * unit) {
    const lines = on.texts.filter((text) => encloses(box, text) && text.width > 2 * text.height).sort(readingOrder);
    const [first] = lines;
    // What is typed has one column, but for a counter at the end.
    if (lines.filter((line) => line.x - first!.x > FIELD.indentUnits * unit).length > 1) return undefined;
    const startsAtTop = !first || (first.x - x < FIELD.indentUnits * unit && first.y - y < 2 * unit);
    return startsAtTop && width > 2 * FIELD.indentUnits * unit ? field : undefined;
  }
  const inside = grow(box, -Math.ceil(1 + radius / 3), -2);
  const pieces = piecesIn(frame, inside, fill, ARROW.gapUnits * unit);
  const first = pieces[0];
  const last = pieces.at(-1);
  if (!first || !last) return width >= FIELD.minWidthUnits * unit && width > height ? field : undefined;
  const arrow = right(box) - right(last) < ARROW.reachUnits * unit ? arrowIn(on, last, fill) : undefined;
  if (arrow) return { role: 'dropdown', box, arrow, isDoubtful: isStacked || isAtEdge, isStacked };
  if (isToolbar(frame, box, unit)) return undefined;
  const before = first.x - x;
  const after = right(box) - right(last);
  const hasGap = pieces.some((piece, at) => at > 0 && piece.x - right(pieces[at - 1]!) > CENTRED.gapUnits * unit);
  const isFull = width > CENTRED.longUnits * unit && before < CENTRED.padUnits * unit && isQuiet;
  if (
    !isQuiet &&
    !isStacked &&
    !isAtEdge &&
    colourDistance(fill, surroundingsOf(frame, box)) >= FIELD.levels / 2 &&
    width < CENTRED.buttonUnits * unit &&
    width > 2 * height
  )
    return { role: 'button', box };
  if (Math.abs(before - after) > CENTRED.px + CENTRED.share * width || hasGap || isFull)
    return width >= FIELD.minWidthUnits * unit && width > height ? field : undefined;
  const content = signIn(frame, inside, fill);
  return {
    role: content && content.width < ICON_ASPECT * content.height ? 'icon' : 'button',
    box,
    isDoubtful: isStacked || isAtEdge,
    isStacked,
  };
}

/** Lines part it from top to bottom, several times. */
function isToolbar(frame: Frame, box: Region, unit: number): boolean {
  const band = grow(box, 0, -1);
  let parts = 0;
  let x: number | undefined = box.x;
  while (x !== undefined && x + 2 * unit < right(box) && parts < TOOLBAR_PARTS) {
    x = uprightBetween(frame, band, x + unit, right(box) - unit);
    if (x !== undefined) parts++;
  }
  return parts >= TOOLBAR_PARTS;
}

/** The stretches of ink from left to right, each as high as the region. */
function piecesIn(frame: Frame, region: Region, fill: number, gapPx: number): Region[] {
  const pieces: Region[] = [];
  for (let x = region.x; x < right(region); x++) {
    let y = region.y;
    while (y < bottom(region) && colourDistance(colourAt(frame, x, y), fill) < INK_LEVELS) y++;
    if (y === bottom(region)) continue;
    const last = pieces.at(-1);
    if (last && x - right(last) < gapPx) last.width = x + 1 - last.x;
    else pieces.push({ ...region, x, width: 1 });
  }
  // A caret, or what is left of a border.
  return pieces.filter(({ width }) => width > 2);
}

/** The arrow may be on a cap of its own, as on macOS. */
function arrowIn({ frame, unit }: Surroundings, piece: Region, fill: number): Region | undefined {
  const sign = piece.width <= ARROW.maxUnits * unit ? signIn(frame, piece, fill) : undefined;
  if (!sign) return undefined;
  const onCap = sign.height > ARROW.capShare * piece.height ? signIn(frame, grow(sign, -2)) : undefined;
  const { x, y, width, height } = sign;
  return [sign, onCap].some((each) => each && isListArrow(each)) ? { x, y, width, height } : undefined;
}

/** An arrow in a box of its own makes a list of the field before it. */
function withArrowButtons(controls: readonly Control[]): Control[] {
  const arrows = controls.filter(({ arrow, box }) => arrow && box.width < ICON_ASPECT * box.height);
  const joined = controls.map((control): Control => {
    const next = control.role === 'icon' ? undefined : arrows.find(({ box }) => adjoins(control.box, box));
    return next ? { ...control, role: 'dropdown', box: union(control.box, next.box), arrow: next.arrow } : control;
  });
  return joined.flatMap((control): Control[] => {
    if (!arrows.includes(control)) return [control];
    return joined.some((other) => other !== control && other.arrow === control.arrow)
      ? []
      : [{ role: 'icon', box: control.box }];
  });
}

/** Several boxes with text side by side are the headings of a table. */
function withoutHeadings(controls: Control[]): Control[] {
  const boxes = controls.filter(({ role }) => role === 'field' || role === 'button').map(({ box }) => box);
  const lengthFrom = (box: Region, back: boolean): number => {
    const next = boxes.find((other) => (back ? adjoins(other, box) : adjoins(box, other)) && other !== box);
    return next ? 1 + lengthFrom(next, back) : 0;
  };
  const isHeading = ({ role, box }: Control): boolean =>
    role === 'field' && lengthFrom(box, true) + lengthFrom(box, false) > 2;
  return controls.filter((control) => !isHeading(control));
}

/** A value can sit in the middle of its field by chance. The field still has the size and fill of those above and below. */
function asFieldsByStyle(frame: Frame, controls: Control[]): Control[] {
  const fields = controls.filter(({ role, isDoubtful }) => role === 'field' && !isDoubtful);
  const isLike = (a: Region, b: Region): boolean =>
    Math.abs(a.x - b.x) <= 1 &&
    Math.abs(a.width - b.width) <= 2 &&
    Math.abs(a.height - b.height) <= 2 &&
    fillOf(frame, a) === fillOf(frame, b);
  return controls.map((control) =>
    control.role === 'button' && fields.some(({ box }) => isLike(box, control.box))
      ? { ...control, role: 'field' }
      : control,
  );
}

function findUnderlined(on: Surroundings, others: readonly Region[]): Control[] {
  const { frame, unit, texts } = on;
  const height = Math.round(UNDERLINE.heightUnits * unit);
  return layoutOf(frame, 'faint').rules.flatMap((rule): Control[] => {
    let box = { x: rule.x + 1, y: rule.y - height, width: rule.width - 1, height };
    if (rule.width < UNDERLINE.minUnits * unit || rule.width > UNDERLINE.maxShare * frame.width || box.y < 0) return [];
    if (others.some((other) => overlaps(other, grow(box, 0, 2)) && !encloses(other, grow(box, 0, 2)))) return [];
    const [text, ...more] = texts.filter((each) => contains(box, centre(each))).sort((a, b) => a.x - b.x);
    if (
      more.some((each) => each.width > 2 * each.height && !(each.y < text!.y - unit / 2 || each.y > text!.y + unit / 2))
    )
      return [];
    // A link's underline is as long as its text.
    if (text && (text.x - box.x > UNDERLINE.indentUnits * unit || text.width > box.width - unit)) return [];
    box = union(box, { ...box, y: Math.min(box.y, (text?.y ?? Infinity) - 2), height: 1 });
    const fill = fillOf(frame, box);
    const isDoubtful = colourDistance(colourAt(frame, centre(rule).x, rule.y + 1), fill) < UNDERLINE.levels;
    const last = piecesIn(frame, grow(box, 0, -1), fill, ARROW.gapUnits * unit).at(-1);
    const arrow = last && right(box) - right(last) < ARROW.reachUnits * unit ? arrowIn(on, last, fill) : undefined;
    return [{ role: arrow ? 'dropdown' : 'field', box, arrow, isDoubtful }];
  });
}

/** A text with an arrow after it and no box, as in System Settings. */
function findBareLists(on: Surroundings, known: readonly Control[]): Control[] {
  const { frame, unit, texts } = on;
  return texts.flatMap((text): Control[] => {
    if (text.width < 2 * text.height || known.some(({ box, isDoubtful }) => !isDoubtful && overlaps(box, text)))
      return [];
    const reach = Math.round((ARROW.besideUnits + ARROW.maxUnits) * unit);
    const strip = intersection({ ...grow(text, 0, Math.round(unit / 4)), width: text.width + reach }, whole(frame));
    const fill = fillOf(frame, strip);
    const pieces = piecesIn(frame, strip, fill, ARROW.gapUnits * unit);
    const ends = pieces.filter(
      (piece, at) => at > 0 && right(piece) >= right(text) - 2 && piece.x - right(text) < ARROW.besideUnits * unit,
    );
    // The asterisk of a required field is raised.
    const arrow = ends
      .flatMap((piece) => arrowIn(on, piece, fill) ?? [])
      .find((each) => bottom(each) >= centre(text).y + 1);
    // In a tree, the arrow belongs to the text after it.
    const isLeading = arrow && pieces.some(({ x }) => x > right(arrow) && x - right(arrow) < arrow.x - right(text));
    return arrow && !isLeading ? [{ role: 'dropdown', box: grow(union(text, arrow), 2), arrow }] : [];
  });
}
