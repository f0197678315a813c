import { dirname, relative, resolve, sep } from 'node:path';
import type { Point, Region } from '../core/geometry.ts';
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

export interface TextQuery<Within = Region> extends Narrowing<Within> {
  text: string;
  /** The text must stand alone, not as part of a longer label. */
  exact?: boolean;
}

/** Has one of `text`, `label`, `looks` and `at`, or `image` alone. Beside the first three, `image` is their anchor. */
export interface Target extends Partial<TextQuery> {
  label?: string;
  looks?: string;
  at?: Point;
  /** An absolute path. */
  image?: string;
}

/** `[x, y, width, height]` in screen pixels. */
export type Box = [x: number, y: number, width: number, height: number];
export type WrittenText = string | TextQuery<Box>;
export type WrittenTarget =
  | WrittenText
  | (Narrowing<Box> & { exact?: boolean } & ({ label: string } | { looks: string } | { image: string }))
  | { at: [x: number, y: number] };

export const placeKeys = {
  row: s.described('A text in the same row', s.text),
  column: s.described('The heading of the column', s.text),
  near: s.described('Take the match nearest to this text', s.text),
  within: s.described('[x, y, width, height], or a text in the same panel', s.shortOr(s.text, s.region)),
  nth: s.described('Which match, counted from 1 in reading order', s.number(1, 1000)),
};
export const narrowing = {
  ...placeKeys,
  exact: s.described('The text must stand alone, not inside a longer label', s.flag),
};

export const queryShape: s.Shape<TextQuery> = s.shortFor('text', s.text, narrowing);
const image = s.refine(s.text, (path, tree) => resolve(dirname(tree.position.file), path));

export const targetShape: s.Shape<Target> = s.shortOr(
  s.named('text', s.text),
  s.refine(
    s.object({ text: s.text, label: s.text, looks: s.text, image, at: s.point, ...narrowing }),
    (value, tree) => {
      const ways = (['text', 'label', 'looks', 'at'] as const).filter((key) => key in value);
      if (ways.length > 1 || (ways.length === 0 && !value.image))
        s.refuse(tree, 'A target needs exactly one of text, label, looks, image and at.');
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
export function writeTarget(target: Target, folder?: string, short: 'text' | 'label' = 'text'): unknown {
  const { text, label, looks, at, row, column, near, within, nth, exact, image } = target;
  const path = image && (folder ?? !(text ?? label ?? looks)) ? relative(folder ?? '.', image) : undefined;
  const place = { row, column, near, within: writeWithin(within), nth, exact };
  const data = { text, label, looks, at: at && [at.x, at.y], ...place, image: path?.split(sep).join('/') };
  return (Object.values(data).filter((value) => value !== undefined).length === 1 ? data[short] : undefined) ?? data;
}

const TEXT_KEYS = ['text', 'label', 'looks', 'after', 'below', 'about', 'row', 'column', 'near', 'within'] as const;

type HasTexts = Partial<Record<(typeof TEXT_KEYS)[number], unknown>>;

/** A copy in which `change` has been applied to every text that may hold a variable. */
export function mapTexts<T extends HasTexts>(target: T, change: (text: string) => string): T {
  const changed = TEXT_KEYS.flatMap((key) => (typeof target[key] === 'string' ? [[key, change(target[key])]] : []));
  return { ...target, ...(Object.fromEntries(changed) as HasTexts) };
}

export function textsOf(target: HasTexts): string[] {
  return TEXT_KEYS.map((key) => target[key]).filter((value) => typeof value === 'string');
}
