import {
  area,
  centre,
  contains,
  gap,
  grow,
  intersection,
  overlaps,
  right,
  sameRow,
  type Region,
} from '../../core/geometry.ts';
import { chromaOf, meanInkOf } from '../../image/colours.ts';
import { inkOf } from '../../image/ink.ts';
import type { ControlRole } from '../../language/target.ts';
import { PALE_SHARE } from '../detect/paleness.ts';
import type { Scene } from '../scene.ts';
import { codeBoxesAt } from './code-boxes.ts';
import { BARE_FIELD_UNITS, isCaptioned, isInput, isToggle, type Control } from './control.ts';
import { doubtfulField, editorUnder, fieldHolding, INDENT_UNITS, likelyFieldOf } from './likely-field.ts';
import { listShowing } from './list-arrow.ts';
import { likelySliderOf } from './slider.ts';

/** A text that may name a control. */
export interface Label {
  box: Region;
  /** A colon points at what follows it. */
  hasColon?: boolean;
}

export interface Link {
  control: Control;
  label: Region;
  /** The text is a placeholder or a value, and no label. */
  isContent: boolean;
  confidence: number;
}

// These are probabilities. The last four stand for links that the network is not asked about.
const SURE = 0.5;
const TIE = 0.1; // Two controls that a text names this equally are both meant.
const PLACEHOLDER = 0.55;
const ADJOINING = 0.3;
const FURTHER = 0.15;
const VALUE = 0.05;

// A unit is the height of the screen's usual text.
const ADJOINING_UNITS = 2;
const ALONE_UNITS = 30; // A pale text with another this near in its row is a heading or a note.
const ALERT_CHROMA = 70; // Text in a stronger colour is a message or a link.
const SHARED_SHARE = 0.33; // Of the matched words, which are in the text that they belong to.

export const isWeak = ({ confidence }: Link): boolean => confidence < SURE;

export const isPlaceholder = (scene: Scene, text: Region): boolean =>
  inkOf(scene.frame, text).contrast < PALE_SHARE * scene.contrast();

export const isAlert = ({ frame }: Scene, text: Region): boolean => chromaOf(meanInkOf(frame, text)) > ALERT_CHROMA;

/** The texts that name a control, the likeliest first. */
export function labelsOf(scene: Scene, control: Control): Link[] {
  if (control.role === 'icon' || isCaptioned(control)) return [];
  const link = (label: Region, confidence: number, isContent = false): Link => ({
    control,
    label,
    confidence,
    isContent,
  });
  const learnt = control.labels.map(({ text, confidence }) => link(scene.texts()[text]!, confidence));
  const sure = learnt.filter((each) => !isWeak(each));
  const { box } = control;
  const others = scene.words().filter((text) => !sure.some(({ label }) => label === text));
  const [content] = others
    .filter(
      (text) =>
        isInput(control) && overlaps(text, box) && text.x >= box.x - 2 && text.x - box.x < INDENT_UNITS * scene.unit,
    )
    .sort((a, b) => a.y - b.y);
  // One text can name the controls on both its sides, as in "☐ Notes: [    ]".
  const adjoining = others.filter(
    (text) =>
      sure.length === 0 &&
      sameRow(text, box) &&
      !overlaps(text, box) &&
      gap(text, box) < ADJOINING_UNITS * scene.unit &&
      (isToggle(control) ? text.x > box.x : text.x < box.x) &&
      !scene.controlAt(centre(text)),
  );
  const isNamed = sure.length > 0 || adjoining.length > 0;
  const further = isNamed ? [] : [...headingOverHelp(scene, control), ...captionAfter(scene, control)];
  return [
    ...learnt.filter(({ label }) => label !== content && !adjoining.includes(label)),
    ...adjoining.map((text) => link(text, ADJOINING)),
    ...further.map((text) => link(text, FURTHER)),
    ...(content ? [link(content, isPlaceholder(scene, content) ? PLACEHOLDER : VALUE, true)] : []),
  ].sort((a, b) => b.confidence - a.confidence);
}

/** The first of several lines that stand flush above a field. The networks see only the nearest few. */
function headingOverHelp(scene: Scene, control: Control): Region[] {
  if (!isInput(control)) return [];
  const lines: Region[] = [];
  const flush = scene.words().filter(({ x, y }) => Math.abs(x - control.box.x) < scene.unit / 2 && y < control.box.y);
  for (const text of flush.sort((a, b) => b.y - a.y)) {
    if (gap(text, lines.at(-1) ?? control.box) > scene.unit || scene.controlAt(centre(text))) break;
    lines.push(text);
  }
  return lines.length > 1 ? lines.slice(-1) : [];
}

/** A search field is often named only by the button that follows it. */
function captionAfter(scene: Scene, { role, box }: Control): Region[] {
  if (role !== 'field') return [];
  const button = scene
    .controls()
    .find(
      (other) =>
        other.role === 'button' &&
        sameRow(other.box, box) &&
        other.box.x > centre(box).x &&
        gap(other.box, box) < ADJOINING_UNITS * scene.unit,
    );
  return button ? scene.words().filter((text) => contains(button.box, centre(text))) : [];
}

/** The control that a text names, or several if a person could not tell either. */
export function controlsNamedBy(scene: Scene, { box, hasColon }: Label, roles?: readonly ControlRole[]): Link[] {
  const isOwn = ({ label }: Link): boolean =>
    area(intersection(label, box)) > SHARED_SHARE * Math.min(area(box), area(label));
  const button = scene.controlAt(centre(box));
  const holder = button?.role === 'button' ? button.box : box;
  const isNear = (control: Control): boolean =>
    gap(control.box, holder) < ADJOINING_UNITS * scene.unit ||
    (isInput(control) && Math.abs(control.box.x - box.x) < scene.unit) ||
    control.labels.some(({ text }) => overlaps(scene.texts()[text]!, box));
  const links = scene
    .controls()
    .filter((control) => (!roles || roles.includes(control.role)) && isNear(control))
    .flatMap((control) => {
      const all = labelsOf(scene, control);
      // A guess counts only for a control that has no sure label.
      const hasLabel = all.some((each) => !isWeak(each) && !each.isContent);
      return all.find((each) => isOwn(each) && (!isWeak(each) || each.isContent || !hasLabel)) ?? [];
    });
  const likely = roles && likelyControlOf(scene, box, roles, links);
  if (likely) return [{ control: likely, label: box, isContent: overlaps(likely.box, box), confidence: VALUE }];
  if (links.length === 0 && (roles?.includes('field') ?? true)) return bareField(scene, box);
  // Between a toggle and a field, a colon means the field. Without one, the text is the toggle's.
  const preferred = links.filter((link) =>
    hasColon ? link.control.box.x >= right(box) - 2 : isToggle(link.control) && !isWeak(link),
  );
  const ranked = (preferred.length > 0 ? preferred : links).sort((a, b) => b.confidence - a.confidence);
  const tied = ranked.filter(({ confidence }) => confidence >= ranked[0]!.confidence - TIE);
  const [first] = tied.map(({ control }) => codeBoxesAt(scene, control.box)[0]);
  // A row of boxes for one code is one field.
  if (first && tied.every(({ control }) => codeBoxesAt(scene, control.box)[0] === first)) return tied.slice(0, 1);
  const level = tied.filter(({ control }) => sameRow(control.box, box) && control.box.x > box.x);
  return level.length === 1 && tied.every(({ control }) => isInput(control)) ? level : tied;
}

/** For a step that confirms its control by the effect: the likely place, where the networks have linked none to the label. */
function likelyControlOf(
  scene: Scene,
  label: Region,
  roles: readonly ControlRole[],
  links: Link[],
): Control | undefined {
  const choosesOption = roles.includes('dropdown') && roles.includes('button');
  const isOnlyList = links.length > 0 && links.every(({ control }) => control.role === 'dropdown');
  if (isOnlyList && roles.includes('field') && !choosesOption) return editorUnder(scene, label);
  if (links.length > 0) return undefined;
  const track = roles.includes('slider') && likelySliderOf(scene.frame, label, scene.unit);
  if (track) return { ...doubtfulField(track), role: 'slider' };
  if (!roles.includes('field')) return undefined;
  const holder = scene.controlAt(centre(label));
  // A list with no label goes by the option that it shows.
  if (holder?.role === 'button' && choosesOption) return { ...holder, role: 'dropdown', labels: [] };
  const list = choosesOption && listShowing(scene, label);
  if (list) return list;
  const holding = isPlaceholder(scene, label) ? fieldHolding(scene, label) : undefined;
  return (
    holding ?? (holder && isCaptioned(holder) ? undefined : (editorUnder(scene, label) ?? likelyFieldOf(scene, label)))
  );
}

/** A field with neither border nor fill shows only its placeholder, and only the focus can confirm it. */
function bareField(scene: Scene, label: Region): Link[] {
  const box = { ...grow(label, 2, Math.round(scene.unit / 3)), width: label.width + BARE_FIELD_UNITS * scene.unit };
  const isFree =
    scene
      .words()
      .every((text) => overlaps(text, label) || !sameRow(text, label) || gap(text, label) > ALONE_UNITS * scene.unit) &&
    !scene
      .controls()
      .some(
        (control) => overlaps(control.box, box) || labelsOf(scene, control).some((link) => overlaps(link.label, label)),
      );
  if (!isFree || !isPlaceholder(scene, label) || isAlert(scene, label)) return [];
  return [{ control: doubtfulField(box), label, isContent: true, confidence: VALUE }];
}

/** The small label at the top of a field, or on its border, over the value. */
export function floatingLabelOf(scene: Scene, control: Control): Region | undefined {
  const { box } = control;
  const isFloating = (link: Link): boolean =>
    !isWeak(link) &&
    !link.isContent &&
    overlaps(link.label, box) &&
    link.label.y + link.label.height <= centre(box).y + 2;
  return labelsOf(scene, control).find(isFloating)?.label;
}
