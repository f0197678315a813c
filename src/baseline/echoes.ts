import { bottom, encloses, grow, union, type Region } from '../core/geometry.ts';
import { pageTopOf } from '../image/browser-window.ts';
import type { Frame } from '../image/frame.ts';
import { WORDS } from '../language/app-words.ts';
import { formsOf, inForm } from '../language/value-forms.ts';
import { linesIn, type ReadLine, type View } from '../reader/reader.ts';
import { changesBetween } from '../scene/changes/effect.ts';
import { keepsItsStyle } from './line-style.ts';

const MOST_CHANGES = 24; // With more, the screen is in another state, and reading them all would be slow.
const START_CHARACTERS = 6; // Of a value, which a tab or a title bar has room for.

export interface ValueChange {
  then: string;
  now: string;
}

/**
 * The lines that differ from a sample only as they echo its values: in another form, cut short in a title, or by a
 * record's number in the address.
 */
export async function echoesOf(
  view: View,
  sample: Frame,
  changes: readonly ValueChange[],
  known: readonly Region[],
): Promise<Region[]> {
  const regions = changes.length > 0 ? changesBetween(sample, view.frame, known) : [];
  if (regions.length === 0 || regions.length > MOST_CHANGES) return [];
  const spellings = changes.flatMap(({ then, now }) => [
    { then, now },
    ...formsOf(then).flatMap(({ form, text }) =>
      text.length < START_CHARACTERS / 2 ? [] : { then: text, now: inForm(now, form) ?? text },
    ),
  ]);
  const echoes: Region[] = [];
  for (const region of regions) {
    const [[then], [now]] = await Promise.all([linesIn({ ...view, frame: sample }, region), linesIn(view, region)]);
    if (!then || !now || !encloses(grow(union(then.box, now.box), 2), region)) continue;
    const expected = (each: ValueChange): string => then.text.replaceAll(each.then, () => each.now);
    const isInBars = bottom(region) < pageTopOf(sample);
    const plain = (text: string): string =>
      isInBars && WORDS.address.test(then.text) ? text.replace(/\d+/g, '0') : text;
    const begins = (line: ReadLine, value: string): boolean => line.text.includes(value.slice(0, START_CHARACTERS));
    const isEcho = spellings.some(
      (each) =>
        plain(expected(each)) === plain(now.text) || (isInBars && begins(then, each.then) && begins(now, each.now)),
    );
    // The same words with other pixels are no echo, but a line that has changed its look.
    if (isEcho && then.text !== now.text && keepsItsStyle(union(then.box, now.box), sample, view.frame))
      echoes.push(grow(union(then.box, now.box), 2));
  }
  return echoes;
}
