import {
  area,
  around,
  bottom,
  centre,
  contains,
  encloses,
  gap,
  grow,
  overlaps,
  right,
  sameRow,
  smallest,
  union,
  type Point,
  type Region,
} from '../../core/geometry.ts';
import { WORDS } from '../../language/app-words.ts';
import type { ControlRole } from '../../language/target.ts';
import { layoutOf } from '../../reader/layout.ts';
import { isSure, type ReadLine, type View } from '../../reader/reader.ts';
import { isInput, isToggle, ONE_LINE_UNITS, type Control } from '../controls/control.ts';
import { controlsNamedBy, isPlaceholder, isWeak, labelsOf } from '../controls/labels.ts';
import { sceneOf, type Scene } from '../scene.ts';
import { sheetOf, type Sheet } from '../controls/sheet.ts';
import { isText, partIn, textsOn } from './describe.ts';
import { buttonAround, isDivided } from './relations.ts';

// A unit is the height of the screen's usual text.
const REACH_UNITS = { text: 0.4, row: 0.9, caption: 1.2, padding: 3, item: 30 }; // From a click to the text that it is for.
const CARD_UNITS = { width: 16, height: 10 }; // A larger box is a panel, and no one thing to click.
const LIST_UNITS = 45; // The width of a menu or a list, whose rows can be clicked anywhere.

const ICON_BUTTON_UNITS = 4;
const SURE_ICON = 0.9; // With a lower probability, it may be a letter.
const LIKELY_LABELS = 8; // The texts nearest to a click that may name an unknown field there.
const LEGIBLE_PERCENT = 40; // A line that is read with less confidence is mostly borders and icons.
const PHRASE_GAP_HEIGHTS = 0.65; // Of a line. A space is narrower.
const CELL_EDGE_PX = 4; // For the border of a selected cell.
const SHEET_SHARE = 0.3; // Of the screen. A larger box is the sheet or its window.

/** What a click landed on. */
export type Hit =
  | { kind: 'control'; box: Region; control: Control }
  | { kind: 'text'; box: Region; line: ReadLine }
  | { kind: 'icon'; box: Region }
  | { kind: 'cell'; box: Region; row: string; column: string }
  | { kind: 'blank'; box: Region };

/** The texts that are read well enough to be written down, with those at `point` that only a slower search finds. */
export async function textsAround(
  view: View,
  point: Point,
  isPrivate?: (text: string) => boolean,
): Promise<ReadLine[]> {
  const texts = (await textsOn(view, isPrivate)).filter(({ confidence }) => confidence >= LEGIBLE_PERCENT);
  const { unit } = sceneOf(view.frame);
  const near = await view.reader.readAll(
    view.frame,
    grow(around(point), REACH_UNITS.padding * unit, unit),
    view.progress,
  );
  const more = near.filter(
    (line) => isSure(line) && isText(line) && /\p{L}{2}/u.test(line.text) && !isPrivate?.(line.text),
  );
  const isNew = (line: ReadLine, at: number): boolean =>
    ![...texts, ...more.slice(0, at)].some(({ box }) => overlaps(box, line.box));
  return [...texts, ...more.filter(isNew)];
}

/** `isTypedInto` tells a field from a row or a card that is drawn like one. */
export async function hitAt(
  view: View,
  point: Point,
  texts: readonly ReadLine[],
  isTypedInto?: boolean,
  roles: readonly ControlRole[] = [],
): Promise<Hit> {
  const scene = sceneOf(view.frame);
  const spot = around(point);
  const cell = cellAt(await sheetOf(view), point);
  if (cell && !isCovered(scene, cell.box, point)) return cell;
  const control = scene.controlAt(point);
  const [line] = texts
    .filter(({ box }) => gap(box, spot) <= REACH_UNITS.text * scene.unit)
    .sort((a, b) => gap(a.box, spot) - gap(b.box, spot));
  const isSlid = control?.role === 'slider' && roles.includes('slider');
  if (control && (isSlid || isMeant(scene, control, isTypedInto ?? looksTypedInto(scene, control, texts), line)))
    return { kind: 'control', box: control.box, control };
  const likely = isTypedInto && roles.includes('field') && !scene.menuAt(spot) && likelyFieldAt(scene, point, texts);
  if (likely) return { kind: 'control', box: likely.box, control: likely };
  const button = iconButtonAt(scene, point, texts);
  if (button) return { kind: 'icon', box: button };
  const inside =
    control?.role === 'button' && !control.isDoubtful
      ? [...(line ? [line] : []), ...texts].flatMap((each) => partIn(each, control.box) ?? [])
      : [];
  if (inside[0]) return textHit(inside[0]);
  if (line && !WORDS.shortcut.test(line.text)) return textHit(phraseAt(line, point));
  const card = smallest(
    scene
      .enclosures()
      .filter((box) => contains(box, point) && isCard(scene, box) && texts.some((each) => encloses(box, each.box))),
  );
  const [caption, other] = texts.filter(({ box }) => card && encloses(card, box));
  const marks = layoutOf(view.frame).lines.filter(
    (box) => !texts.some((each) => overlaps(each.box, box) && each.box.width > box.width / 2),
  );
  const reach =
    control?.role === 'icon' || control?.role === 'button' ? control.box : grow(spot, REACH_UNITS.text * scene.unit);
  const [icon] = [...scene.pictures().map(({ box }) => box), ...marks]
    .filter((box) => overlaps(box, reach) && box.height < CARD_UNITS.height * scene.unit)
    .sort((a, b) => gap(a, spot) - gap(b, spot));
  // The picture on a card is above its caption. One beside it may be a button of its own.
  if (caption && !other && (!icon || !sameRow(icon, caption.box))) return textHit(caption);
  const under = icon && texts.find(({ box }) => isCaptionUnder(scene, icon, box));
  if (icon && !line) return under ? textHit(under) : { kind: 'icon', box: icon };
  const item = itemOf(scene, point, texts);
  const [beside] = scene
    .pictures()
    .filter(
      ({ box }) => gap(box, spot) <= Math.min(REACH_UNITS.row * scene.unit, item ? gap(item.box, spot) : Infinity),
    )
    .filter(({ box }) => !item || !overlaps(grow(item.box, scene.unit), box))
    .sort((a, b) => gap(a.box, spot) - gap(b.box, spot));
  if (beside && !line) return { kind: 'icon', box: beside.box };
  if (item) return textHit(phraseAt(item, point));
  return control && isInput(control) && !control.isDoubtful
    ? { kind: 'control', box: control.box, control }
    : { kind: 'blank', box: spot };
}

/** An editor or a field that the networks do not know, as `fill` would find it by a label nearby. */
function likelyFieldAt(scene: Scene, point: Point, texts: readonly ReadLine[]): Control | undefined {
  const nearest = texts
    .filter(({ box, text }) => box.x <= point.x && box.y <= point.y && /\p{L}{3}/u.test(text))
    .sort((a, b) => gap(a.box, around(point)) - gap(b.box, around(point)));
  for (const { box } of nearest.slice(0, LIKELY_LABELS)) {
    const link = controlsNamedBy(scene, { box }, ['field']).find(({ control }) => contains(control.box, point));
    const text = scene.texts().indexOf(box);
    if (link && text >= 0) return { ...link.control, labels: link.isContent ? [] : [{ text, confidence: 1 }] };
  }
  return undefined;
}

/** The icon at `point`, or in the small box there. The reader can take an icon for a letter or two. */
function iconButtonAt(scene: Scene, point: Point, texts: readonly ReadLine[]): Region | undefined {
  const isSmall = ({ width, height }: Region): boolean => Math.max(width, height) <= ICON_BUTTON_UNITS * scene.unit;
  const button = smallest(scene.enclosures().filter((box) => isSmall(box) && contains(grow(box, 2), point)));
  const place = button ?? around(point, 2);
  const [icon] = scene
    .pictures()
    .filter(({ box, confidence }) => confidence >= SURE_ICON && overlaps(box, grow(place, -1)))
    .sort((a, b) => gap(a.box, around(centre(place))) - gap(b.box, around(centre(place))));
  const isWord = (line: ReadLine): boolean =>
    overlaps(line.box, place) && (/[\p{L}\p{N}]{3}/u.test(line.text) || (isSure(line) && /\p{L}{2}/u.test(line.text)));
  return icon && !texts.some((line) => isWord(line) || isCaptionUnder(scene, icon.box, line.box))
    ? icon.box
    : undefined;
}

const textHit = (line: ReadLine): Hit => ({ kind: 'text', box: line.box, line });

/** Links that stand side by side are read as one line, whose middle is on another of them. */
function phraseAt(line: ReadLine, point: Point): ReadLine {
  const phrases: Region[] = [];
  for (const [at, { box, text }] of line.words.entries()) {
    const last = line.words[at - 1];
    if (WORDS.separator.test(text)) continue;
    const isApart =
      !last || WORDS.separator.test(last.text) || box.x - right(last.box) > PHRASE_GAP_HEIGHTS * line.box.height;
    phrases.push(isApart ? box : union(phrases.pop()!, box));
  }
  const [own, other] = phrases.sort((a, b) => gap(a, around(point)) - gap(b, around(point)));
  return (other && partIn(line, own!)) ?? line;
}

const isCaptionUnder = ({ unit }: Scene, icon: Region, text: Region): boolean =>
  icon.height > text.height &&
  text.y >= bottom(icon) &&
  gap(icon, text) <= REACH_UNITS.caption * unit &&
  Math.abs(centre(text).x - centre(icon).x) <= REACH_UNITS.text * unit;

const isCard = ({ unit }: Scene, { width, height }: Region): boolean =>
  width < CARD_UNITS.width * unit && height < CARD_UNITS.height * unit;

/** A field has no text but at its start. The stripe of a table's row has some further on. */
const looksTypedInto = ({ unit }: Scene, { box, isDoubtful }: Control, texts: readonly ReadLine[]): boolean =>
  !isDoubtful &&
  texts.every((line) => !contains(box, centre(line.box)) || line.box.x - box.x < REACH_UNITS.padding * unit);

function isMeant(scene: Scene, control: Control, isTypedInto: boolean, clicked?: ReadLine): boolean {
  if (!isInput(control)) return isToggle(control);
  const isNamed = labelsOf(scene, control).some((link) => !isWeak(link));
  if (control.role === 'dropdown') return isNamed || isTypedInto;
  // A field of one line that a click opens a list for is typed into only sometimes. A menu of one item looks like it.
  const isPlain = isNamed && !control.isDoubtful && control.box.height < ONE_LINE_UNITS * scene.unit;
  return (
    (isPlain && (!clicked || isPlaceholder(scene, clicked.box))) || (isTypedInto && (isNamed || !control.isDoubtful))
  );
}

function cellAt(sheet: Sheet | undefined, point: Point): Hit | undefined {
  const [row, level] = [...(sheet?.rows ?? [])].find(([, box]) => point.y >= box.y && point.y < bottom(box)) ?? [];
  const [column, upright] =
    [...(sheet?.columns ?? [])].find(([, box]) => point.x >= box.x && point.x < right(box)) ?? [];
  if (!row || !column) return undefined;
  return {
    kind: 'cell',
    row,
    column,
    box: { x: upright!.x, width: upright!.width, y: level!.y, height: level!.height },
  };
}

/** By a menu or a dialog. The sheet's own boxes are its cells, or hold its headings too. */
function isCovered(scene: Scene, cell: Region, point: Point): boolean {
  const box = smallest(scene.enclosures().filter((each) => contains(each, point)));
  const isCell = !!box && Math.abs(box.x - cell.x) <= CELL_EDGE_PX && Math.abs(box.y - cell.y) <= CELL_EDGE_PX;
  return !!box && !isCell && area(box) < SHEET_SHARE * area(scene.frame);
}

/** The text of the menu item, tab or row whose blank part was clicked. */
function itemOf({ frame, unit }: Scene, point: Point, texts: readonly ReadLine[]): ReadLine | undefined {
  const spot = around(point);
  const isInList = sceneOf(frame)
    .enclosures()
    .some((box) => contains(box, point) && box.width < LIST_UNITS * unit);
  const fieldAround = (text: Region): Region | undefined => {
    const holder = sceneOf(frame).controlAt(centre(text));
    return holder && isInput(holder) && !holder.isDoubtful ? holder.box : undefined;
  };
  const isOwn = ({ box, text }: ReadLine): boolean =>
    Math.abs(centre(box).y - point.y) <= REACH_UNITS.row * unit &&
    !WORDS.shortcut.test(text) &&
    gap(box, spot) <= REACH_UNITS[isInList && box.x < point.x ? 'item' : 'padding'] * unit &&
    !isDivided(frame, box, spot) &&
    contains(grow(buttonAround(frame, box) ?? fieldAround(box) ?? spot, 2), point);
  const offLevel = ({ box }: ReadLine): number => Math.round(Math.abs(centre(box).y - point.y) / (unit / 2));
  return texts.filter(isOwn).sort((a, b) => offLevel(a) - offLevel(b) || gap(a.box, spot) - gap(b.box, spot))[0];
}
