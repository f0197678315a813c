import { gap, right, sameRow, type Region } from '../../core/geometry.ts';
import { isToggle, type Control } from '../controls/control.ts';

const ADJOINING_UNITS = 2; // Of the usual text's height.
const OTHER_SIZE_PX = 2;

/**
 * One text names one toggle. In "Yes ○ No ○" both toggles may claim "No", but the last has no other text.
 * So each toggle of that row takes the text before it, if all of them have one.
 */
export function withOwnLabels(controls: readonly Control[], texts: readonly Region[], unit: number): Control[] {
  const precedes = (a: Region, b: Region): boolean =>
    sameRow(a, b) && right(a) <= b.x + 2 && gap(a, b) < ADJOINING_UNITS * unit;
  const textBefore = ({ box }: Control): number => texts.findLastIndex((text) => precedes(text, box));
  const rivalOf = (toggle: Control): Control | undefined => {
    const text = textBefore(toggle);
    return controls.find(
      (other) => isToggle(other) && other.labels[0]?.text === text && precedes(other.box, texts[text]!),
    );
  };
  const everything = [...texts, ...controls.map(({ box }) => box)];
  const ends = controls.filter(
    (each) =>
      isToggle(each) && each.labels[0]?.text === textBefore(each) && !everything.some((box) => precedes(each.box, box)),
  );
  const shifted = ends.flatMap((end) => {
    const row: Control[] = [];
    for (let rival = rivalOf(end); rival; rival = rivalOf(rival)) row.push(rival);
    return row.every((each) => textBefore(each) >= 0) ? row : [];
  });
  return controls.map((each) =>
    shifted.includes(each) ? { ...each, labels: [{ ...each.labels[0]!, text: textBefore(each) }] } : each,
  );
}

/**
 * A tree draws an icon between a row's checkbox and its name, and a square one can pass for a ticked box.
 * Real checkboxes that stand so close together are of one size.
 */
export function withoutRowIcons(controls: readonly Control[], unit: number): Control[] {
  const isBox = ({ role }: Control): boolean => role === 'checkbox';
  const iconAfter = (box: Control): Control | undefined =>
    controls.find(
      (other) =>
        isBox(box) &&
        isBox(other) &&
        other.box.x > box.box.x &&
        sameRow(other.box, box.box) &&
        gap(other.box, box.box) < unit &&
        other.state === 'checked' &&
        other.box.height >= box.box.height + OTHER_SIZE_PX,
    );
  const icons = controls.map(iconAfter);
  return controls.flatMap((each, at) => (icons.includes(each) ? [] : { ...each, labels: (icons[at] ?? each).labels }));
}
