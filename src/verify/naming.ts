import { centre, contains, formatPoint, grow, overlaps, right, type Region } from '../core/geometry.ts';
import type { TextQuery } from '../language/step.ts';
import { inputsOn } from '../vision/targets/fields.ts';
import { findLandmarks, isNarrowed, missingLandmark, type View } from '../vision/targets/narrow.ts';
import type { TextMatch } from '../vision/text/reader.ts';
import { sightingsOf, tracesOf } from './text-checks.ts';

/** Which ends of a text are those of a value, and so must be where the name on screen ends too. */
export interface Ends {
  start: boolean;
  end: boolean;
}

export type Presence = { kind: 'present' | 'absent' } | { kind: 'doubt'; reason: string };

/** Whether a record is on screen, where "Acme Corp" is not "Acme". With `wasTyped`, a search field may show the text too. */
export async function presenceOf(view: View, query: TextQuery, ends: Ends, wasTyped: boolean): Promise<Presence> {
  const missing = missingLandmark(query, await findLandmarks(view, query, 'label'));
  if (missing) return { kind: 'doubt', reason: missing };
  const sure = await sightingsOf(view, query);
  const unsure = (await tracesOf(view, query)).filter(({ box }) => !sure.some((each) => overlaps(each.box, box)));
  const all = [...sure, ...unsure];
  const mayBeEcho = wasTyped && !isNarrowed(query) && !query.within;
  const fields = mayBeEcho ? all.filter(({ box }) => isInField(view, box)) : [];
  const doubts = fields.length > 1 ? ['It stands in more than one box that could be the search field.'] : [];
  for (const match of all.filter((each) => !fields.includes(each))) {
    const neighbours = await neighboursOf(view, match, query.text, ends);
    const at = formatPoint(centre(match.box));
    if (neighbours.some((text) => /^[\p{L}\p{N}&]/u.test(text))) continue;
    if (neighbours.some(Boolean)) doubts.push(`At ${at} it has signs beside it, which may be part of another name.`);
    else if (unsure.includes(match as TextMatch)) doubts.push(`The text at ${at} is nearly the same.`);
    else if (mayBeEcho && all.length === 1)
      doubts.push(`The text at ${at} may be the search field's own. Narrow the check.`);
    else return { kind: 'present' };
  }
  return doubts[0] ? { kind: 'doubt', reason: doubts[0] } : { kind: 'absent' };
}

function isInField({ frame }: View, box: Region): boolean {
  return inputsOn(frame, 12).some((field) => contains(field, centre(box)) && field.height < 4.5 * box.height);
}

/** What follows the match on its line, and what precedes it, each read outwards. A full stop at the very end is nothing. */
async function neighboursOf(
  view: View,
  { box, lines }: { box: Region; lines: Region[] },
  text: string,
  ends: Ends,
): Promise<string[]> {
  const read = await view.reader.read(view.frame, box, view.progress);
  const words = read.find((line) => overlaps(line.box, lines[0]!))?.words ?? [];
  const own = words.filter((word) => contains(grow(box, 0, 2), centre(word.box)));
  const signsAt = (edge: RegExp, word = ''): string => (edge.test(text) ? '' : (edge.exec(word)?.[0] ?? ''));
  const beside = (isOnSide: (x: number) => boolean): string[] =>
    words.filter((word) => isOnSide(centre(word.box).x)).map((word) => word.text);
  const after = signsAt(/[^\p{L}\p{N}]+$/u, own.at(-1)?.text) + beside((x) => x >= right(box)).join(' ');
  const before = beside((x) => x < box.x).join(' ') + signsAt(/^[^\p{L}\p{N}]+/u, own[0]?.text);
  return [ends.end ? after.replace(/^\.$/, '') : '', ends.start ? [...before].reverse().join('') : ''];
}
