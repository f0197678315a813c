import { distance } from 'fastest-levenshtein';
import { centre, contains, grow, overlaps, sameSize, type Region } from '../../core/geometry.ts';
import { crop, type Frame } from '../../image/frame.ts';
import { linesIn, whyUnreadable, type View } from '../../reader/reader.ts';
import { isSamePage } from '../../scene/changes/appearance.ts';
import { changesBetween } from '../../scene/changes/effect.ts';
import { isInput, type Control } from '../../scene/controls/control.ts';
import { sceneOf } from '../../scene/scene.ts';
import { signIn } from '../../scene/controls/signs.ts';
import { namesOf } from '../../scene/targets/describe.ts';
import { textsAround } from '../../scene/targets/hit.ts';
import { stretchShown } from '../../scene/text/read-back.ts';
import { findLookalikes } from '../../scene/text/search.ts';
import type { Entry } from './entry.ts';

// For a field that shows what is typed into it.
const SECRET_LABEL = /pass(word|phrase|code|wort)|kennwort|mot de passe|contraseña|senha|secret|token|api key|\bpin\b/i;
const DOT = { slackPx: 1, maxAspect: 1.5, minPx: 3, enough: 6 }; // So many alike are a mask, however long the text.
const FLAT_UNITS = 0.62; // Dots that run together are lower than any word.
const SOLID_SHARE = 0.65; // Of its box, which a dot fills and a small letter does not.
const NARROWEST_LETTER_HEIGHTS = 0.3; // On average over a text.
const WIDTH_CHARACTERS = 20; // A longer text may wrap.
const UNLIKE_SHARE = 0.34; // Of a text's letters, which a poor reading of it may lack.
const MIN_UNSEEN_DIGITS = 3; // As on the back of a card.
const MIN_UNSEEN_CHARACTERS = 4; // Fewer keys that show nothing are more likely shortcuts.

const BORDER_PX = 4;
const MIN_SHOWN_CHARACTERS = 3; // A shorter start of a text is on any screen.

/** What the screen showed of one stretch of typing. */
export type Typing = Pick<Entry, 'seen' | 'after' | 'during'>;

/** The fields whose inside has changed, and where. A border changes whenever a form is validated. */
function fieldsChanged({ seen, after }: Typing): { field: Control; changes: Region[] }[] {
  const inputs = sameSize(seen.frame, after.frame) ? sceneOf(seen.frame).controls().filter(isInput) : [];
  return inputs.flatMap((field) => {
    const inside = grow(field.box, -BORDER_PX);
    const changes = changesBetween(crop(seen.frame, inside), crop(after.frame, inside)).map((change) => ({
      ...change,
      x: change.x + inside.x,
      y: change.y + inside.y,
    }));
    return changes.length > 0 ? { field, changes } : [];
  });
}

/** The field that typing has changed. */
export function fieldTypedInto(entry: Typing): Control | undefined {
  const { seen, after } = entry;
  const changes = changesBetween(seen.frame, after.frame, after.animations);
  const changed = sceneOf(seen.frame)
    .controls()
    .filter((control) => isInput(control) && changes.some((change) => contains(grow(control.box, 2), centre(change))));
  const fields = changed.length > 1 ? fieldsChanged(entry).map(({ field }) => field) : changed;
  return fields.length === 1 ? fields[0] : undefined;
}

async function labelOf(seen: View, field: Control | undefined): Promise<string | undefined> {
  return field && namesOf(seen, { box: field.box, control: field }, await textsAround(seen, centre(field.box)))[0];
}

const nameFrom = (label: string | undefined): string =>
  label
    ?.normalize('NFD')
    .toUpperCase()
    .replace(/\p{M}/gu, '')
    .match(/[A-Z]+/g)
    ?.slice(0, 3)
    .join('_') ?? 'PASSWORD';

async function shows(view: View, region: Region, text: string): Promise<boolean> {
  const part = { ...view, bounds: grow(region, 2) };
  return (await findLookalikes(part, { text })).length > 0 || !!(await stretchShown(part, text, text.length));
}

/** A name for the secret, unless the screen has shown that `text` is none. */
export async function secretNameFor(typing: Typing, text: string): Promise<string | undefined> {
  const inClear = await findLookalikes(typing.after, { text });
  // Half drawn, a letter or a block cursor can pass for a dot. It was none if the text then stands in that place.
  const becameText = ({ seen, after }: Typing): boolean =>
    after !== typing.after &&
    changesBetween(seen.frame, after.frame).some((change) => inClear.some(({ box }) => overlaps(box, change)));
  for (const stage of stagesOf(typing, text).filter((each) => !becameText(each))) {
    const name = await nameIfMasked(stage, stage.text);
    if (name) return name;
  }
  const { seen } = typing;
  const mayBeShortcuts = text.length < (/^\d+$/.test(text) ? MIN_UNSEEN_DIGITS : MIN_UNSEEN_CHARACTERS);
  if (mayBeShortcuts || (await isShownInClear(typing, text))) return undefined;
  const field = fieldTypedInto(typing);
  if (await standsInOtherForm(typing, field, text)) return undefined;
  const labels = await Promise.all(fieldsChanged(typing).map((each) => labelOf(seen, each.field)));
  return nameFrom(labels.find((label) => SECRET_LABEL.test(label ?? '')) ?? (await labelOf(seen, field)));
}

/** The typing as it stood at each frame, the last one first. */
function stagesOf({ seen, after, during = [] }: Typing, text: string): (Typing & { text: string })[] {
  const earlier = during.map((each) => ({ seen, after: { ...after, frame: each.frame }, text: each.text }));
  return [{ seen, after, text }, ...earlier.filter((stage) => stage.text).reverse()];
}

/** Whether the text, or as much of it as had been typed, stood on screen where it had not before. */
export async function isShownInClear(typing: Typing, text: string): Promise<boolean> {
  for (const { seen, after, text: part } of stagesOf(typing, text)) {
    if (part.length < Math.min(MIN_SHOWN_CHARACTERS, text.length)) continue;
    const now = await findLookalikes(after, { text: part });
    if (now.length > (await findLookalikes(seen, { text: part })).length) return true;
    const field = fieldTypedInto({ seen, after });
    if (field && (await shows(after, field.box, part))) return true;
  }
  return false;
}

/** Whether the typing has left ink that is the text all the same: as the app formats it, or in signs that the reader lacks. */
async function standsInOtherForm({ seen, after }: Typing, field: Control | undefined, text: string): Promise<boolean> {
  if (!isSamePage(seen.frame, after.frame)) return false;
  const plain = (each: string): string => each.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
  const typed = plain(text);
  const isLike = (read: string): boolean =>
    distance(read, typed) - Math.max(0, read.length - typed.length) <= UNLIKE_SHARE * typed.length;
  const isUnreadable = !!whyUnreadable(after.reader, text) || typed.length < text.length / 2;
  for (const change of changesBetween(seen.frame, after.frame, after.animations)) {
    const isWideEnough =
      change.width >= NARROWEST_LETTER_HEIGHTS * change.height * Math.min(text.length, WIDTH_CHARACTERS);
    if (field ? !overlaps(change, field.box) : !isWideEnough) continue;
    const lines = await linesIn(after, field ? grow(field.box, -BORDER_PX) : change);
    const read = plain(lines.map((line) => line.text).join(''));
    if (lines.some(({ box }) => box.width > box.height) && (isUnreadable || isLike(read))) return true;
  }
  return false;
}

/** For a field whose label or whose dots say that it takes a secret. */
async function nameIfMasked(entry: Typing, text: string): Promise<string | undefined> {
  const field = fieldTypedInto(entry);
  const label = await labelOf(entry.seen, field);
  if (SECRET_LABEL.test(label ?? '')) return nameFrom(label);
  const name = await secretNameInChangedForm(entry, text);
  return name ?? ((await showsMask(entry, field, text)) ? nameFrom(label) : undefined);
}

async function showsMask({ seen, after }: Typing, field: Control | undefined, text: string): Promise<boolean> {
  const changes = changesBetween(seen.frame, after.frame, after.animations).filter(
    (each) => !field || overlaps(each, field.box),
  );
  for (const change of changes.filter((each) => showsDots(after.frame, each, [...text].length)))
    if (!(await shows(after, field?.box ?? change, text))) return true;
  return false;
}

/** For a form that does more than show the keys: it colours its fields, or is sent at the last one. */
async function secretNameInChangedForm(entry: Typing, text: string): Promise<string | undefined> {
  const { seen, after } = entry;
  const changed = fieldsChanged(entry);
  const gone = changed.filter(({ field }) => !sceneOf(after.frame).controlAt(centre(field.box)));
  const masked = changed.find(
    (each) => !gone.includes(each) && each.changes.some((change) => showsDots(after.frame, change, [...text].length)),
  );
  const labels = [];
  for (const { field } of changed) {
    const label = await labelOf(seen, field);
    if ((await shows(after, field.box, text)) && !(await shows(seen, field.box, text)))
      return SECRET_LABEL.test(label ?? '') ? nameFrom(label) : undefined;
    labels.push(label);
  }
  return masked && nameFrom(labels[changed.indexOf(masked)]);
}

/** Dots or asterisks: marks that are all alike, and about as wide as high. The caret is left out. */
function showsDots(frame: Frame, region: Region, characters: number): boolean {
  const sign = signIn(frame, grow(region, 1));
  const marks: { width: number; rows: Set<number>; ink: number }[] = [];
  for (let x = 0, isInMark = false; sign && x < sign.width; x++) {
    const inked = sign.rows.flatMap((row, y) => (row[x] ? y : []));
    if (inked.length > 0 && !isInMark) marks.push({ width: 0, rows: new Set(), ink: 0 });
    isInMark = inked.length > 0;
    if (!isInMark) continue;
    marks.at(-1)!.width++;
    marks.at(-1)!.ink += inked.length;
    for (const y of inked) marks.at(-1)!.rows.add(y);
  }
  const sizes = marks
    .map(({ width, rows, ink }) => ({ width, height: rows.size, ink }))
    .filter(({ width, height }) => width >= DOT.minPx && height < DOT.maxAspect * width);
  const [first] = sizes;
  if (!first) return false;
  const isFlat = sizes.every(({ height }) => height < FLAT_UNITS * sceneOf(frame).unit);
  const isSolid = sizes.some(({ width, height, ink }) => ink > SOLID_SHARE * width * height);
  // Asterisks that run together are not solid, but no word is one long mark.
  if (isFlat && (isSolid || sizes.length === 1)) return true;
  const alike = sizes.filter(
    ({ width, height }) => Math.max(Math.abs(width - first.width), Math.abs(height - first.height)) <= DOT.slackPx,
  );
  return alike.length >= Math.min(characters - 1, DOT.enough) && alike.length >= marks.length - 2;
}
