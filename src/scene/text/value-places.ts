import {
  bottom,
  centre,
  contains,
  intersection,
  readingOrder,
  right,
  sameRow,
  union,
  type Region,
} from '../../core/geometry.ts';
import type { Extraction } from '../../language/extraction.ts';
import { layoutOf } from '../../reader/layout.ts';
import { linesIn, type ReadLine, type View } from '../../reader/reader.ts';
import { INPUTS } from '../controls/control.ts';
import { sceneOf } from '../scene.ts';
import { textIn, valueAreaOf } from '../controls/values.ts';
import { locate } from '../targets/locate.ts';
import { describeAmbiguity } from '../targets/location.ts';
import { boundsFor, findLandmarks, landmarkLines, missingLandmark, narrow, pickNth } from '../targets/narrow.ts';

const BELOW_HEIGHTS = 3.5; // Of its caption, by which a value can stand under it.

export interface Reading {
  text: string;
  box: Region;
}

/** What stands in the place of a value whose variables are filled in. Returns what is wrong as a string. */
export async function readingAt(view: View, place: Extraction): Promise<Reading | string> {
  const { frame } = view;
  const { after, below, label, row, column, near, within, nth, exact } = place;
  const linesAt = (region: Region): Promise<ReadLine[]> => linesIn(view, intersection(region, view.bounds));
  const mark = after ?? below ?? label;
  if (mark === undefined) {
    const landmarks = await findLandmarks(view, place, 'label');
    const missing = missingLandmark(place, landmarks);
    if (missing) return missing;
    const marks = landmarkLines(landmarks).lines;
    const bounds = boundsFor(view, place);
    const boxes = layoutOf(frame).lines.filter((box) => contains(bounds, centre(box)) && !marks.includes(box));
    const candidates = boxes.sort(readingOrder).map((box) => ({ box }));
    const kept = narrow(frame, candidates, landmarks);
    // A search field above the table shows the row's text too, but has nothing in the column.
    const rows = landmarks.row?.filter((mark) => narrow(frame, kept, { row: [mark] }).length > 0) ?? [];
    if (rows.length > 1 && !nth) return `The "row" text is in ${rows.length} rows.`;
    const lines = await Promise.all(
      kept.map(async ({ box }) => (await linesAt(box)).filter((line) => line.box === box)),
    );
    return joined(pickNth(lines.flat(), nth));
  }

  const found = await locate(
    view,
    {
      [label === undefined ? 'text' : 'label']: mark,
      isCaption: after !== undefined,
      row,
      column,
      near,
      within,
      nth,
      exact,
    },
    undefined,
    INPUTS,
  );
  if (found.kind === 'ambiguous') return describeAmbiguity(found.points);
  if (found.kind !== 'found') return found.reason ?? `${JSON.stringify(mark)} is not on screen.`;
  const { box } = found;
  if (found.control)
    return joined((await textIn(view, valueAreaOf(sceneOf(frame), found.control), found.control)).lines);
  if (below !== undefined) {
    const under = await linesAt({ ...box, y: bottom(box) + 1, height: 4 * box.height });
    return joined(
      under
        .filter((line) => line.box.y >= bottom(box) && line.box.y - bottom(box) < BELOW_HEIGHTS * box.height)
        .slice(0, 1),
    );
  }
  const beside = await linesAt({ ...box, x: right(box), width: frame.width });
  const rests = beside
    .filter((line) => sameRow(line.box, box))
    .flatMap(({ words }) => {
      const rest = words.filter((word) => centre(word.box).x > right(box) && /[^:#]/.test(word.text));
      return rest.length > 0
        ? [{ text: rest.map(({ text }) => text).join(' '), box: rest.map((word) => word.box).reduce(union) }]
        : [];
    });
  return joined(rests.slice(0, 1));
}

function joined(lines: readonly Reading[]): Reading | string {
  if (lines.length === 0) return 'There is no text in that place.';
  return { text: lines.map(({ text }) => text).join(' '), box: lines.map(({ box }) => box).reduce(union) };
}
