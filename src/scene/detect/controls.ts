import { area, centre, gap, grow, right, sameRow, union, type Region } from '../../core/geometry.ts';
import {
  BARE_FIELD_UNITS,
  isCaptioned,
  isInput,
  isToggle,
  type Control,
  type Look,
  type ToggleState,
} from '../controls/control.ts';
import { ROLES } from './classes.ts';
import type { Verdict } from './networks.ts';
import { bestOfOverlapping, shareIn } from './overlaps.ts';

/** A control whose labels are still the network's guesses. */
export interface Candidate extends Omit<Control, 'labels'> {
  guesses: Verdict['labels'];
}

interface Judged extends Verdict {
  role: Control['role'];
  /** That it is a control at all. */
  existence: number;
}

// These are probabilities. A state between its two bounds is unknown.
const EXISTS = 0.5;
const TEXT_EXISTS = 0.7; // Any text looks much like a control that has no box.
const SURE_TOGGLE = 0.9;
const MAY_BE_INPUT = 0.1;
const CHECKED = { no: 0.1, yes: 0.9 };
const ENABLED = { no: 0.03, yes: 0.85 };
const SELECTED = { no: 0.03, yes: 0.95 };

// A unit is the height of the screen's usual text.
const SAME_SHARE = 0.5; // Of the smaller of two boxes that stand for one control.
const PART_SHARE = 0.3; // Of a control's area. An icon, a toggle or a button that takes less is a control of its own.
const PADDING_UNITS = 0.35; // Around a text that is a control with no box.
const ARROW = { reachUnits: 2.8, maxUnits: 2, besideUnits: 1.3 }; // At the end of a list, or after its text.

const decided = <T>(probability: number, bounds: { no: number; yes: number }, no: T, yes: T): T | 'unknown' =>
  probability >= bounds.yes ? yes : probability <= bounds.no ? no : 'unknown';

export const lookOf = ({ flags }: Pick<Verdict, 'flags'>): Look => ({
  enabling: decided(flags.enabled, ENABLED, 'disabled', 'enabled'),
  selection: decided(flags.selected, SELECTED, 'unselected', 'selected'),
});

const stateOf = ({ flags }: Verdict): ToggleState =>
  flags.mixed >= CHECKED.yes
    ? 'mixed'
    : flags.mixed >= EXISTS
      ? 'unknown'
      : decided(flags.checked, CHECKED, 'unchecked', 'checked');

const isText = ({ sources, role }: Judged): boolean =>
  sources[0] === 'text' && !sources.includes('surface') && (isInput({ role }) || isCaptioned({ role }));

/** One control for each place where the networks see one. A box stands for its control, and a text for one that has none. */
export function controlsAmong(verdicts: readonly Verdict[], unit: number): Candidate[] {
  const judged = verdicts
    .map((verdict): Judged => {
      const { classes } = verdict;
      // A state is read from a toggle, so nothing is taken for one on a mere plurality.
      const mayToggle = classes.checkbox + classes.radio + classes.switch >= EXISTS;
      const roles = ROLES.filter((each) => mayToggle || !isToggle({ role: each }));
      const role = roles.reduce((best, each) => (classes[each] > classes[best] ? each : best));
      return { ...verdict, role, existence: ROLES.reduce((sum, each) => sum + classes[each], 0) };
    })
    .filter((each) => each.existence >= (isInput(each) ? MAY_BE_INPUT : EXISTS))
    // A line that is no mark holds several icons, or a toggle with its label.
    .filter((each) => each.sources.length > 1 || each.sources[0] !== 'text' || isText(each));
  // The focus ring around a toggle and its label looks like a button, but no button holds a toggle.
  const toggles = judged.filter((each) => isToggle(each) && each.existence >= SURE_TOGGLE);
  const isRing = ({ role, box }: Judged): boolean =>
    (role === 'button' || role === 'icon') &&
    toggles.some((toggle) => shareIn(toggle.box, box) > SAME_SHARE && area(toggle.box) < PART_SHARE * area(box));
  const boxes = bestOfOverlapping(
    judged.filter((each) => !isText(each) && !isRing(each)),
    rankOf,
    areOne,
  );
  const texts = judged.filter(isText);
  const isHeld = (text: Judged): boolean =>
    boxes.some((each) => shareIn(text.box, each.box) > SAME_SHARE && (each.existence >= EXISTS || isInput(text)));
  const loose = texts.filter((text) => text.existence >= TEXT_EXISTS && !isHeld(text));
  const marks = verdicts.filter(({ sources }) => sources.includes('mark')).map(({ box }) => box);
  const boxed = boxes.map((each) => {
    const views = judged.filter(
      (other) => other.role === each.role && other.existence >= EXISTS && areOne(each, other),
    );
    return boxedControl(each, [...new Set([each, ...views])], marks, unit);
  });
  const bare = loose.map((text) => bareControl(text, marks, unit));
  const isOnBare = ({ role, box }: Candidate): boolean =>
    role === 'icon' && bare.some((each) => shareIn(box, each.box) > SAME_SHARE);
  return [...boxed.filter((each) => !isOnBare(each)), ...bare];
}

/** Of the sure ones: a field or a button by its inside, and anything else by all of it. */
function rankOf({ role, box, sources, existence }: Judged): number {
  const isSure = existence >= (1 + EXISTS) / 2;
  if (!isSure) return existence;
  return (
    1 +
    (role === 'field' || isCaptioned({ role })
      ? existence + Number(sources.includes('surface'))
      : Math.log1p(area(box)))
  );
}

function areOne(a: Judged, b: Judged): boolean {
  const [small, large] = area(a.box) < area(b.box) ? [a, b] : [b, a];
  const isButtonInField = small.role === 'button' && large.role === 'field' && !isText(small);
  const isOwn =
    (small.role === 'icon' || isToggle(small) || isButtonInField) && large.role !== 'icon' && !isToggle(large);
  return (
    shareIn(small.box, large.box) > SAME_SHARE &&
    !(isOwn && large.role !== 'button' && area(small.box) < PART_SHARE * area(large.box))
  );
}

/** `views` are all the proposals that stand for it. Their mean is surer than any one. */
function boxedControl(own: Judged, views: readonly Judged[], marks: readonly Region[], unit: number): Candidate {
  const { role, existence, labels } = own;
  // A label or a value that touches the border cuts the start off a field's inside.
  const longer = views.find(
    (each) => isInput(own) && each.box.x < own.box.x - unit && each.box.height < own.box.height + unit,
  );
  const { box: found, sources } = longer ?? own;
  const box = isInput(own) && sources[0] === 'outline' ? grow(found, -1) : found;
  const meanOf = (flag: 'enabled' | 'selected'): number =>
    views.reduce((sum, { flags }) => sum + flags[flag], 0) / views.length;
  const flags = { ...own.flags, enabled: meanOf('enabled'), selected: meanOf('selected') };
  const isAtEnd = (mark: Region): boolean =>
    shareIn(mark, box) > SAME_SHARE &&
    right(box) - mark.x < ARROW.reachUnits * unit &&
    Math.max(mark.width, mark.height) <= ARROW.maxUnits * unit &&
    right(mark) < right(box);
  const side = Math.min(box.height, ARROW.maxUnits * unit);
  const arrowOf = (): Region =>
    marks.filter(isAtEnd).sort((a, b) => right(b) - right(a))[0] ?? { ...box, x: right(box) - side, width: side };
  return {
    role,
    box,
    confidence: own.classes[role],
    ...lookOf({ flags }),
    ...(isToggle(own) && { state: stateOf(own) }),
    ...(role === 'dropdown' && { arrow: arrowOf() }),
    ...(existence < EXISTS && { isDoubtful: true }),
    guesses: labels,
  };
}

function bareControl(text: Judged, marks: readonly Region[], unit: number): Candidate {
  const { role, classes, labels } = text;
  const padding = Math.round(PADDING_UNITS * unit);
  const box = grow(text.box, padding);
  const control = { role, box, confidence: classes[role], ...lookOf(text), isBare: true, guesses: labels };
  if (role === 'field')
    return {
      ...control,
      box: { ...control.box, width: control.box.width + BARE_FIELD_UNITS * unit },
      isDoubtful: true,
    };
  if (role !== 'dropdown') return control;
  const isAfter = (mark: Region): boolean =>
    sameRow(mark, text.box) &&
    gap(mark, text.box) < ARROW.besideUnits * unit &&
    centre(mark).x > right(text.box) - unit;
  const [arrow] = marks.filter(isAfter).sort((a, b) => right(b) - right(a));
  return { ...control, box: grow(union(text.box, arrow ?? text.box), padding), arrow };
}
