import {
  bottom,
  centre,
  encloses,
  gap,
  grow,
  overlaps,
  overlapX,
  readingOrder,
  right,
  sameRow,
  type Region,
} from '../../core/geometry.ts';
import { WORDS } from '../../language/app-words.ts';
import type { CheckOf } from '../../language/checks.ts';
import { linesIn, remembered, type View } from '../../reader/reader.ts';
import { isInput } from '../controls/control.ts';
import { isPlaceholder } from '../controls/labels.ts';
import { sceneOf } from '../scene.ts';
import { boundsFor, findLandmarks, missingLandmark, narrow } from '../targets/narrow.ts';
import { findText, type Objection } from './search.ts';

const END_PITCHES = 2.5; // Of the distance between two rows. A longer gap ends a table, and a shorter one is an empty cell.
const NEXT_PITCHES = 1.6; // A row with a field in it is somewhat higher than the others.
const LEAST_PITCH_UNITS = 2; // Of the usual text's height.
const SPACE_UNITS = 0.7; // A word this near is of the same cell.

type Order = Omit<CheckOf<'order'>, 'kind'>;
type Answer = { kind: 'holds'; boxes: Region[] } | Objection;

interface Placed {
  text: string;
  box: Region;
  line: Region;
}

/** Whether the texts stand in their order, from the top or from the left. */
export const compareOrder = remembered('order', async (view, order: Order): Promise<Answer> => {
  const { is, column, within } = order;
  await sceneOf(view.frame).ready();
  const missing = missingLandmark({ column, within }, await findLandmarks(view, { column, within }, 'exact'));
  if (missing) return { kind: 'unknown', reason: missing };
  const all: Placed[] = [];
  for (const text of new Set(is)) {
    const matches = await findText(view, { text, column, within });
    const whole = matches.filter((match) => match.whole.includes('text'));
    // "Acme" is not "Acme Labs", if there are both.
    const own = whole.length > 0 ? whole : matches;
    if (own.length === 0)
      return { kind: 'fails', reason: `${JSON.stringify(text)} is not ${column ? 'in the column' : 'on screen'}.` };
    all.push(...own.map(({ box, lines }) => ({ text, box, line: lines[0]! })));
  }
  all.sort((a, b) => readingOrder(a.box, b.box));
  const lists = column ? [all] : listsAmong(all, is);
  const wrong = lists.find((list) => list.length !== is.length || list.some(({ text }, at) => text !== is[at]));
  if (wrong) {
    const isRepeated = wrong.length > is.length || lists.length > 1;
    const remedy =
      isRepeated && !column ? ' Some of them show more than once: narrow the check with "within" or "column".' : '';
    return {
      kind: 'fails',
      reason: `They stand in this order: ${wrong.map(({ text }) => JSON.stringify(text)).join(', ')}.${remedy}`,
    };
  }
  return (
    (column && (await objectionToRest(view, order, all))) || { kind: 'holds', boxes: lists[0]!.map(({ box }) => box) }
  );
});

/** Each column or row of the screen that has all the texts. If none has, they are taken in reading order. */
function listsAmong(all: Placed[], texts: readonly string[]): Placed[][] {
  const firsts = all.filter(({ text }) => text === texts[0]);
  const lined = firsts.flatMap((first) => [
    all.filter(({ box }) => overlapX(box, first.box) > 0),
    all.filter(({ box }) => sameRow(box, first.box)),
  ]);
  const complete = lined.filter((list) => texts.every((text) => list.some((each) => each.text === text)));
  return complete.length > 0 ? complete : [all];
}

/** Why the cells that were found may not be all of their column. */
async function objectionToRest(view: View, { column, within }: Order, cells: Placed[]): Promise<Objection | undefined> {
  const { frame } = view;
  const scene = sceneOf(frame);
  const landmarks = await findLandmarks(view, { column, within }, 'exact');
  const first = cells[0]!.box;
  const last = cells.at(-1)!.box;
  const steps = cells.slice(1).map(({ box }, at) => box.y - cells[at]!.box.y);
  const heading = landmarks.column!.filter(({ box }) => box.y < first.y).at(-1)!.box;
  const pitch = Math.max(LEAST_PITCH_UNITS * scene.unit, ...(steps.length > 0 ? steps : [first.y - heading.y]));
  const bounds = boundsFor(view, { within });
  const band = { ...bounds, y: bottom(heading), height: last.y + Math.round(END_PITCHES * pitch) - bottom(heading) };
  const words = (await linesIn(view, band))
    .flatMap((line) => line.words.map((word) => ({ ...word, line })))
    .filter(({ text, box }) => /[\p{L}\p{N}]/u.test(text) && encloses(grow(band, 2), box));
  const isLinedUp = (box: Region): boolean =>
    cells.some((cell) =>
      [box.x - cell.box.x, centre(box).x - centre(cell.box).x, right(box) - right(cell.box)].some(
        (off) => Math.abs(off) <= 2,
      ),
    );
  const isOfCell = (box: Region): boolean =>
    cells.some(
      (cell) => sameRow(cell.box, box) && overlaps(cell.line, box) && gap(cell.box, box) < SPACE_UNITS * scene.unit,
    );
  const isIcon = (box: Region): boolean => scene.pictures().some((each) => encloses(grow(each.box, 2), box));
  // A field indents its value, which then does not line up with the other cells.
  const isInField = (box: Region): boolean => {
    const control = scene.controlAt(centre(box));
    return !!control && isInput(control);
  };
  // Under its heading, a column may have a field to filter it by. Other pale text may be a disabled field's value.
  const isFilter = (box: Region, text: string): boolean =>
    WORDS.filter.test(text) && box.y < first.y && isInField(box) && isPlaceholder(scene, box);
  // Under the last row, a field may be a pager's list, or wait for a new entry.
  const isRow = (box: Region): boolean =>
    box.y < last.y ||
    (box.y < last.y + NEXT_PITCHES * pitch &&
      scene.controlAt(centre(box))!.role === 'field' &&
      !isPlaceholder(scene, box));
  const extra = narrow(frame, words, landmarks)
    .filter(
      ({ box, text }) =>
        !cells.some((cell) => overlaps(cell.box, grow(box, -1))) && !isIcon(box) && !isFilter(box, text),
    )
    .find(({ box, line }) => isOfCell(box) || (isInField(box) && isRow(box)) || isLinedUp(box) || isLinedUp(line.box));
  if (extra) return { kind: 'fails', reason: `The column also has ${JSON.stringify(extra.line.text)}.` };
  if (bottom(last) + pitch > bottom(bounds))
    return { kind: 'unknown', reason: 'The column reaches the bottom of the screen, and may go on below it.' };
  return undefined;
}
