import { centre, contains, formatPoint, grow, overlaps, right, type Point, type Region } from '../../core/geometry.ts';
import type { TextQuery } from '../../language/target.ts';
import { linesIn, type TextMatch, type View } from '../../reader/reader.ts';
import { isInput, ONE_LINE_UNITS } from '../controls/control.ts';
import { sceneOf } from '../scene.ts';
import { findLandmarks, isNarrowed, missingLandmark, type Match } from '../targets/narrow.ts';
import { doubtOfMiss, findLookalikes, findText } from './search.ts';
import { wrapsOn } from './wrapping.ts';

/** Which ends of a text are those of a value, and so must be where the name on screen ends too. */
export interface Ends {
  start: boolean;
  end: boolean;
}

export type Presence = { kind: 'holds' } | { kind: 'fails' | 'unknown'; reason?: string };

/** For a text that a search field may show too. */
export interface Echo {
  wasTyped: boolean;
  clicked: readonly Point[];
}

/** Whether a record is on screen, where "Acme Corp" is not "Acme". */
export async function presenceOf(view: View, query: TextQuery, ends: Ends, echo?: Echo): Promise<Presence> {
  const missing = missingLandmark(query, await findLandmarks(view, query, 'label'));
  if (missing) return { kind: 'unknown', reason: missing };
  const sure = await findText(view, query);
  const unsure = (await findLookalikes(view, query)).filter(({ box }) => !sure.some((each) => overlaps(each.box, box)));
  const all = [...sure, ...unsure];
  const wasClicked = (field: Region): boolean =>
    !!echo?.wasTyped && echo.clicked.some((point) => contains(field, point));
  const own = echo?.wasTyped ? all.find(({ box }) => fieldsAround(view, box).some(wasClicked)) : undefined;
  const isAnywhere = !isNarrowed(query) && !query.within;
  const mayBeEcho = (box: Region): boolean =>
    !!echo && !own && isAnywhere && (fieldsAround(view, box).length > 0 || (echo.wasTyped && all.length === 1));
  const doubts: string[] = [];
  for (const match of all.filter((each) => each !== own)) {
    const isWhole = Array.isArray(match.whole) ? match.whole.includes('text') : match.whole;
    const neighbours = (await neighboursOf(view, match, query.text, ends)) ?? (isWhole ? [] : undefined);
    const at = formatPoint(centre(match.box));
    if (neighbours?.some((text) => /^[\p{L}\p{N}&]/u.test(text))) continue;
    if (
      !neighbours ||
      neighbours.some(Boolean) ||
      ((ends.start || ends.end) && wrapsOn(view.frame, match.lines.slice(0, 1)))
    )
      doubts.push(`The text at ${at} may be part of another name.`);
    else if (unsure.includes(match as TextMatch)) doubts.push(`The text at ${at} is nearly the same.`);
    else if (mayBeEcho(match.box))
      doubts.push(`The text at ${at} may be the search field's own. Narrow the check with column or within.`);
    else return { kind: 'holds' };
  }
  if (doubts[0]) return { kind: 'unknown', reason: doubts[0] };
  return (all.length === 0 ? await doubtOfMiss(view, query) : undefined) ?? { kind: 'fails' };
}

function fieldsAround({ frame }: View, box: Region): Region[] {
  const scene = sceneOf(frame);
  const fields = scene
    .controls()
    .filter((control) => isInput(control) && !control.isDoubtful)
    .map((control) => control.box);
  return fields.filter((field) => contains(field, centre(box)) && field.height < ONE_LINE_UNITS * scene.unit);
}

/** What follows the match on its line, and what precedes it, each read outwards. A full stop at the very end is nothing. Undefined if the match wraps. */
async function neighboursOf(
  view: View,
  match: Match | TextMatch,
  text: string,
  ends: Ends,
): Promise<string[] | undefined> {
  const { box, lines } = match;
  const read = await linesIn(view, match.box);
  const words = read.find((line) => overlaps(line.box, lines[0]!))?.words ?? [];
  const own = words.filter((word) => contains(grow(box, 0, 2), centre(word.box)));
  if (own.map((word) => word.text).join('').length < text.replace(/\s/g, '').length - 1) return undefined;
  const signsAt = (edge: RegExp, word = ''): string => (edge.test(text) ? '' : (edge.exec(word)?.[0] ?? ''));
  const beside = (isOnSide: (x: number) => boolean): string[] =>
    words.filter((word) => isOnSide(centre(word.box).x)).map((word) => word.text);
  const after = signsAt(/[^\p{L}\p{N}]+$/u, own.at(-1)?.text) + beside((x) => x >= right(box)).join(' ');
  const before = beside((x) => x < box.x).join(' ') + signsAt(/^[^\p{L}\p{N}]+/u, own[0]?.text);
  return [ends.end ? after.replace(/^\.$/, '') : '', ends.start ? [...before].reverse().join('') : ''];
}
