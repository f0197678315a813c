import { dirname, resolve } from 'node:path';
import * as s from './shapes.ts';
import type { Target, TextQuery } from './step.ts';

export const narrowing = {
  row: s.described('A text in the same row', s.text),
  column: s.described('The heading of the column', s.text),
  near: s.described('Take the match nearest to this text', s.text),
  within: s.described('[x, y, width, height], or a text in the same panel', s.shortOr(s.text, s.region)),
  nth: s.described('Which match, counted from 1 in reading order', s.number(1, 1000)),
  exact: s.described('The text must stand alone, not inside a longer label', s.flag),
};

export const textOnly = s.refine(s.text, (text): TextQuery => ({ text }));
export const query: s.Shape<TextQuery> = s.shortOr(textOnly, s.object({ text: s.text, ...narrowing }, 'text'));
const image = s.refine(s.text, (path, tree) => resolve(dirname(tree.position.file), path));

export const target: s.Shape<Target> = s.shortOr(
  textOnly,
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
export const field = s.refine(target, (value, tree): Target => (tree.kind === 'text' ? { label: value.text } : value));
