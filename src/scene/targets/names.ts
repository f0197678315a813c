import { around, centre, contains, encloses, gap, grow, sameRow, union, type Point } from '../../core/geometry.ts';
import type { Frame } from '../../image/frame.ts';
import { lineText } from '../../reader/placed-words.ts';
import type { ReadLine, View } from '../../reader/reader.ts';
import { isInput, type Control } from '../controls/control.ts';
import { floatingLabelOf, labelsOf } from '../controls/labels.ts';
import { sceneOf } from '../scene.ts';
import { nameOfIcon } from './by-icon.ts';
import { isLink } from './by-text.ts';
import type { Clues, Description } from './clues.ts';
import { namesOf } from './describe.ts';
import type { Hit } from './hit.ts';

const MOST_LABELS = 2; // Each try is a search.
const LABEL_UNITS = 3; // Of the usual text's height. A label is no further down its field than this.
const LABEL_PERCENT = 60; // An asterisk after a label costs its last word some confidence.
const MOST_WORDS = { label: 6, text: 4 }; // A longer line is help, or a sentence of which only a part was meant.

/** What a person would call the thing that was hit, without saying where it is. The best comes first. */
export function namesFor(
  view: View,
  hit: Exclude<Hit, { kind: 'blank' }>,
  point: Point,
  texts: readonly ReadLine[],
  clues: Clues,
): Description[] {
  const { box } = hit;
  const scene = sceneOf(view.frame);
  if (hit.kind === 'cell') return [{ target: { row: hit.row, column: hit.column }, box }];
  if (hit.kind === 'icon') {
    const icon = nameOfIcon(scene, box);
    return [...(icon ? [{ icon }] : []), { role: 'icon' as const }].map((target) => ({ target, box }));
  }
  if (hit.kind === 'control') return namesOfControl(view, hit.control, texts, clues);
  const parts = partsOf(view.frame, hit.line, point, clues);
  const list = scene.controlAt(point);
  // A list shows the option that was chosen last.
  if (!clues.mustOutlastData || list?.role !== 'dropdown' || list.isDoubtful) return parts;
  return [
    ...namesOfControl(view, list, texts, clues),
    ...parts.map((part) => ({ ...part, isLastResort: true as const })),
  ];
}

function namesOfControl(view: View, control: Control, texts: readonly ReadLine[], clues: Clues): Description[] {
  const { box, role } = control;
  const scene = sceneOf(view.frame);
  const isLegible = ({ text, confidence }: ReadLine): boolean =>
    confidence >= LABEL_PERCENT || clues.shareOfValues(text) > 0;
  const isBefore = (line: ReadLine): boolean =>
    line.box.y < box.y + LABEL_UNITS * scene.unit || sameRow(line.box, grow(around(centre(box)), 2));
  const content = labelsOf(scene, control).find(({ isContent }) => isContent)?.label;
  // A label that rests in an empty field moves up when that is filled. A placeholder goes.
  const isPlaceholder = (line: ReadLine): boolean =>
    isInput(control) &&
    (line.box === content || (encloses(box, line.box) && line.box !== floatingLabelOf(scene, control))) &&
    !clues.textsOnceFilled?.includes(line.text);
  // A text that stands closer after another field is that one's unit.
  const isUnit = (line: ReadLine): boolean =>
    scene
      .controls()
      .filter(
        (other) => other !== control && isInput(other) && sameRow(other.box, line.box) && other.box.x < line.box.x,
      )
      .some((other) => !line.text.endsWith(':') && gap(other.box, line.box) < Math.min(gap(box, line.box), scene.unit));
  const usable = clues.mustOutlastData
    ? texts.filter((line) => isLegible(line) && isBefore(line) && !isPlaceholder(line) && !isUnit(line))
    : texts;
  const labels = namesOf(view, { box, control }, usable)
    .filter((label) => !isInput(control) || label.split(' ').length <= MOST_WORDS.label)
    .map((label): Description => ({ target: { label }, box }));
  return [...labels.slice(0, MOST_LABELS), { target: { role }, box }];
}

/** In a long line, such as a sentence with a link in it, the text is found again but the point would be lost. */
function partsOf(frame: Frame, { text, box, words }: ReadLine, point: Point, clues: Clues): Description[] {
  const spanOf = (from: number, to: number): Description => ({
    target: { text: lineText(words.slice(from, to)) },
    box: words
      .slice(from, to)
      .map((word) => word.box)
      .reduce(union),
  });
  const whole = { target: { text }, box };
  if (clues.shareOfValues(text) === 1) return [whole];
  // A count or a serial number after a name changes, unless it is what the goal asks for.
  const number = words.length > 1 ? /^[#(]?(\d+)\)?$/.exec(words.at(-1)!.text)?.[1] : undefined;
  const name =
    number && clues.shareOfValues(text) === 0 && !clues.isInGoal?.(number) ? [spanOf(0, words.length - 1)] : [];
  if (!contains(grow(box, 0, box.height), point)) return [...name, whole];

  const at = words.indexOf(words.toSorted((a, b) => gap(a.box, around(point)) - gap(b.box, around(point)))[0]!);
  const spans = words.flatMap((_, from) =>
    words.flatMap((__, last) => (from <= at && at <= last ? spanOf(from, last + 1) : [])),
  );
  const bare = (span: Description): Description => ({
    ...span,
    target: { text: span.target.text!.replace(/^[^\p{L}\p{N}]+|[.,;:!?"]+$/gu, '') },
  });
  const value = [...spans, ...spans.map(bare)].find(({ target }) => clues.shareOfValues(target.text!) === 1);
  const links = spans.filter((span) => words.every((word) => !encloses(span.box, word.box) || isLink(frame, word.box)));
  const link = links.toSorted((a, b) => b.box.width - a.box.width)[0];
  const part = link && link.target.text !== text ? (value ?? link) : undefined;
  if (part) return [{ ...part, target: { ...part.target, role: 'link' } }, part];
  const isSentence = words.length > MOST_WORDS.text;
  // A number after a value is the next column's, or a count.
  const hasData = !!value && /\d/.test(text.replace(value.target.text!, ''));
  if (value) return isSentence || hasData ? [value] : [whole, value];
  return [...name, ...(isSentence ? [spanOf(Math.max(0, at - 1), at + 2), spanOf(at, at + 1)] : []), whole];
}
