import { dirname, relative, resolve, sep } from 'node:path';
import type { Point, Region } from '../core/geometry.ts';
import { mapPattern, patternShape } from './pattern.ts';
import * as s from './shapes.ts';

export interface Narrowing<Within = Region> {
  row?: string;
  column?: string;
  near?: string;
  /** A region, or a text in the panel or dialog to look in. */
  within?: Within | string;
  /** Counted from 1, in reading order. */
  nth?: number;
}

export const SIDES = ['leftOf', 'rightOf', 'above', 'below'] as const;
export type Side = (typeof SIDES)[number];

export const ROLES = [
  'field',
  'checkbox',
  'radio',
  'switch',
  'dropdown',
  'button',
  'icon',
  'link',
  'tab',
  'slider',
  'menuitem',
] as const;
export type ControlRole = (typeof ROLES)[number];

export interface Placing<Within = Region> extends Narrowing<Within>, Partial<Record<Side, string>> {
  /** Whether texts must be whole. Unless this is false, those of a target and those that narrow must. With true, so must a check's. */
  exact?: boolean;
  /** Where the `row` text stands, or else the target's own: a column's heading, or its number from the left. */
  keyColumn?: string;
}

export interface TextQuery<Within = Region> extends Placing<Within> {
  text: string;
}

/** What a check looks for. With `is`, its `text` is a regular expression, or the absolute path of a picture. */
export interface Query extends TextQuery {
  is?: 'pattern' | 'image';
  count?: number;
  /** It has a line through it, which otherwise no match may have. */
  struck?: boolean;
}

/**
 * Has one of `text`, `label`, `icon`, `looks` and `at`, or else `image`, `role`, or `row` and `column`.
 * Beside any of the others, `image` is their anchor.
 */
export interface Target extends Partial<TextQuery> {
  label?: string;
  /** A common meaning, or the text of a tooltip. */
  icon?: string;
  looks?: string;
  role?: ControlRole;
  /** It works although it is drawn as pale as a control that is greyed out. */
  pale?: boolean;
  /** For the caption of a value, which has that value after it on its line. No file has this key. */
  isCaption?: boolean;
  at?: Point;
  offset?: Point;
  /** How high the screen's usual text was where `offset` was measured, in pixels. */
  textHeight?: number;
  /** An absolute path. */
  image?: string;
}

/** `[x, y, width, height]` in screen pixels. */
export type Box = [x: number, y: number, width: number, height: number];
export type WrittenText = string | TextQuery<Box>;
export type WrittenQuery =
  | WrittenText
  | (Placing<Box> & ({ image: string } | (({ text: string } | { matches: string }) & { struck?: boolean })));
export type WrittenTarget =
  | string
  | (Placing<Box> & { role?: ControlRole; pale?: boolean; offset?: [dx: number, dy: number]; textHeight?: number } & (
        | { text: string }
        | { label: string }
        | { icon: string }
        | { looks: string }
        | { image: string }
        | { role: ControlRole }
        | { row: string | number; column: string }
      ))
  | { at: [x: number, y: number] };

export const placeKeys = {
  row: s.described('A text in the same row', s.text),
  column: s.described('The heading of the column', s.text),
  near: s.described('Take the match nearest to this text', s.text),
  within: s.described(
    '[x, y, width, height], or the title of a dialog or group, or another text in it',
    s.shortOr(s.text, s.region),
  ),
  nth: s.described('Which match, counted from 1 in reading order', s.number(1, 1000)),
};
export const exactKey = s.described(
  'false: a text may be part of a longer one. true: the text of a check must be whole too',
  s.flag,
);
export const narrowing = {
  ...placeKeys,
  leftOf: s.described('Take the nearest match to the left of this text', s.text),
  rightOf: s.described('Take the nearest match to the right of this text', s.text),
  above: s.described('Take the nearest match above this text', s.text),
  below: s.described('Take the nearest match below this text', s.text),
  exact: exactKey,
  keyColumn: s.described('The column that holds the "row" text: its heading, or its number from the left', s.text),
};

export const queryShape: s.Shape<TextQuery> = s.shortFor('text', s.text, narrowing);
const image = s.refine(s.text, (path, tree) => resolve(dirname(tree.position.file), path));

const count = s.described('Exactly so many matches', s.number(1, 10_000));

export const soughtShape: s.Shape<Query> = s.shortOr(
  s.named('text', s.text),
  s.refine(
    s.object({
      text: s.text,
      image,
      matches: s.described('A pattern within one line', patternShape),
      count,
      struck: s.described('The text has a line through it', s.flag),
      ...narrowing,
    }),
    ({ text, image: path, matches, ...rest }, tree, key): Query => {
      if ([text, path, matches].filter(Boolean).length !== 1)
        s.refuse(tree, `"${key}" needs exactly one of text, image and matches.`);
      if (rest.count && key !== 'see' && key !== 'still') s.refuse(tree, '"count" goes with "see" or "still".');
      if (rest.struck && path) s.refuse(tree, '"struck" goes with "text" or "matches".');
      if (rest.count && rest.nth) s.refuse(tree, '"count" counts all matches, so it takes no "nth".');
      return text ? { text, ...rest } : { text: path ?? matches!, is: path ? 'image' : 'pattern', ...rest };
    },
  ),
);

const role = s.described('What kind of control it is', s.choice(...ROLES));
const offset = s.described('[dx, dy] from the centre of what was found', s.offset);

const TEXT_HEIGHT_PX = { min: 4, max: 200 }; // No screen's usual text is outside these.
const textHeight = s.described(
  'The height of text in pixels where "offset" was measured. It lets the offset follow the scale of the screen',
  s.number(TEXT_HEIGHT_PX.min, TEXT_HEIGHT_PX.max),
);

export const targetShape: s.Shape<Target> = s.shortOr(
  s.named('text', s.text),
  s.refine(
    s.object({
      text: s.text,
      label: s.text,
      icon: s.described('An icon, by its common meaning or the text of its tooltip', s.text),
      looks: s.text,
      image,
      at: s.point,
      role,
      pale: s.described('true: click it although it looks greyed out', s.flag),
      offset,
      textHeight,
      ...narrowing,
    }),
    (value, tree) => {
      const ways = (['text', 'label', 'icon', 'looks', 'at'] as const).filter((key) => key in value);
      if (ways.length > 1 || (ways.length === 0 && !value.image && !value.role && !(value.row && value.column)))
        s.refuse(
          tree,
          'A target needs exactly one of text, label, icon, looks, image and at, or a role, or a row and a column.',
        );
      if (value.icon && (value.image ?? value.role))
        s.refuse(tree, '"icon" goes by shape or tooltip, and takes no "image" or "role".');
      if (value.role === 'link' && !value.text) s.refuse(tree, '"role: link" needs the "text" of the link.');
      if (value.textHeight && !value.offset) s.refuse(tree, '"textHeight" scales an "offset". Add one, or remove it.');
      if (value.at && Object.keys(value).length > 1) s.refuse(tree, '"at" is a fixed point, and takes no other key.');
      return value;
    },
  ),
);

/** Here a bare text is the label of a field. */
export const fieldShape = s.refine(targetShape, (value, { kind }) => (kind === 'text' ? { label: value.text } : value));

export const writeRegion = ({ x, y, width, height }: Region): Box => [x, y, width, height];
export const writeWithin = (within?: Region | string): unknown =>
  typeof within === 'object' ? writeRegion(within) : within;

/** An image's path is relative to `folder`. With no folder, an anchor is left out. */
export function writeTarget(target: Target, folder?: string, short: 'text' | 'label' | 'none' = 'text'): unknown {
  const { text, label, icon, looks, role, at, row, column, near, within, nth, exact, offset, image } = target;
  const path = image && (folder ?? !(text ?? label ?? looks)) ? relativePath(folder, image) : undefined;
  const sides = Object.fromEntries(SIDES.map((side) => [side, target[side]]));
  const place = { row, keyColumn: target.keyColumn, column, near, ...sides, within: writeWithin(within), nth, exact };
  const shift = { offset: writePoint(offset), textHeight: target.textHeight };
  const data = {
    text,
    label,
    icon,
    looks,
    role,
    at: writePoint(at),
    ...place,
    pale: target.pale,
    ...shift,
    image: path,
  };
  return (
    (Object.values(data).filter((value) => value !== undefined).length === 1 && short !== 'none'
      ? data[short]
      : undefined) ?? data
  );
}

export function writeQuery({ text, is, count, struck, ...place }: Query, folder?: string): unknown {
  if (!is && !count && !struck) return writeTarget({ text, ...place });
  const sought = is === 'image' ? { image: relativePath(folder, text) } : is ? { matches: text } : { text };
  const rest = Object.entries(writeTarget(place) as object).filter(([, value]) => value !== undefined);
  return { ...sought, ...Object.fromEntries(rest), count, struck };
}

const writePoint = (point?: Point): unknown => point && [point.x, point.y];
const relativePath = (folder = '.', path: string): string => relative(folder, path).split(sep).join('/');

/** It names a cell, and nothing in it. */
export const isCell = ({ text, label, icon, looks, image, role, row, column }: Target): boolean =>
  !(text ?? label ?? icon ?? looks ?? image ?? role) && !!row && !!column;

const TEXT_KEYS = [
  'text',
  'label',
  'icon',
  'looks',
  'after',
  'about',
  'row',
  'keyColumn',
  'column',
  'near',
  'within',
  ...SIDES,
] as const;

type HasTexts = Partial<Record<(typeof TEXT_KEYS)[number], unknown>> & Pick<Query, 'is'>;

/** A copy in which `change` has been applied to every text that may hold a variable. */
export function mapTexts<T extends HasTexts>(target: T, change: (text: string) => string): T {
  const changed = TEXT_KEYS.flatMap((key) => {
    const text = target[key];
    const is = key === 'text' && target.is;
    return typeof text !== 'string' || is === 'image' ? [] : [[key, is ? mapPattern(text, change) : change(text)]];
  });
  return { ...target, ...(Object.fromEntries(changed) as HasTexts) };
}

export function textsOf(target: HasTexts): string[] {
  return TEXT_KEYS.map((key) => (key === 'text' && target.is ? undefined : target[key])).filter(
    (value) => typeof value === 'string',
  );
}
