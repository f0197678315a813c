import { centre, contains, grow, overlaps, type Region } from '../../core/geometry.ts';
import { changesBetween, shareOf } from '../../verify/effect.ts';
import { stretchShown } from '../../verify/read-back.ts';
import { findLookalikes } from '../../verify/text-checks.ts';
import type { Frame } from '../../vision/frame.ts';
import { isInput, type Control } from '../../vision/model/control.ts';
import { modelOf } from '../../vision/model/screen.ts';
import { signIn } from '../../vision/model/signs.ts';
import { namesOf } from '../../vision/targets/describe.ts';
import { textsAround } from '../../vision/targets/hit.ts';
import type { Entry } from './entry.ts';

// For a field that shows what is typed into it.
const SECRET_LABEL = /pass(word|phrase|code|wort)|kennwort|mot de passe|contraseña|senha|secret|token|api key|\bpin\b/i;
const DOT = { slackPx: 1, maxAspect: 1.5, minPx: 3, enough: 6 }; // So many alike are a mask, however long the text.
const FLAT_UNITS = 0.62; // Dots that run together are lower than any word.
const SOLID_SHARE = 0.65; // Of its box, which a dot fills and a small letter does not.
const NARROWEST_LETTER_HEIGHTS = 0.3; // On average over a text.
const CLOCK_SHARE = 0.001; // Of the screen.
const MIN_UNSEEN_CHARACTERS = 4; // Fewer keys that show nothing are more likely shortcuts.

/** The field that typing has changed. */
export function fieldTypedInto({ seen, after }: Entry): Control | undefined {
  const changes = changesBetween(seen.frame, after.frame, after.animations);
  const changed = modelOf(seen.frame)
    .controls()
    .filter((control) => isInput(control) && changes.some((change) => contains(grow(control.box, 2), centre(change))));
  return changed.length === 1 ? changed[0] : undefined;
}

/** A name for the secret, if `text` was typed into a password field or at a prompt that shows nothing. */
export async function secretNameFor(entry: Entry, text: string): Promise<string | undefined> {
  const [{ seen, after }, field] = [entry, fieldTypedInto(entry)];
  const labels = field
    ? namesOf(seen, { box: field.box, control: field }, await textsAround(seen, centre(field.box)))
    : [];
  const name =
    labels[0]
      ?.normalize('NFD')
      .toUpperCase()
      .replace(/\p{M}/gu, '')
      .match(/[A-Z]+/g)
      ?.slice(0, 3)
      .join('_') ?? 'PASSWORD';
  if (SECRET_LABEL.test(labels[0] ?? '')) return name;
  const changes = changesBetween(seen.frame, after.frame, after.animations).filter(
    (each) => !field || overlaps(each, field.box),
  );
  const isReadable = async (change: Region): Promise<boolean> => {
    const view = { ...after, bounds: grow(field?.box ?? change, 2) };
    return (await findLookalikes(view, { text })).length > 0 || !!(await stretchShown(view, text, text.length));
  };
  for (const change of changes.filter((each) => showsDots(after.frame, each, [...text].length)))
    if (!(await isReadable(change))) return name;
  // At a prompt that shows nothing, a clock may tick all the same.
  const isTooNarrow = ({ width, height }: Region): boolean => width < NARROWEST_LETTER_HEIGHTS * height * text.length;
  if (field ?? text.length < MIN_UNSEEN_CHARACTERS) return undefined;
  if (shareOf(changes, after.frame) > CLOCK_SHARE || !changes.every(isTooNarrow)) return undefined;
  for (const change of changes) if (await isReadable(change)) return undefined;
  return name;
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
  const isFlat = sizes.every(({ height }) => height < FLAT_UNITS * modelOf(frame).unit);
  const isSolid = sizes.some(({ width, height, ink }) => ink > SOLID_SHARE * width * height);
  // Asterisks that run together are not solid, but no word is one long mark.
  if (isFlat && (isSolid || sizes.length === 1)) return true;
  const alike = sizes.filter(
    ({ width, height }) => Math.max(Math.abs(width - first.width), Math.abs(height - first.height)) <= DOT.slackPx,
  );
  return alike.length >= Math.min(characters - 1, DOT.enough) && alike.length >= marks.length - 2;
}
