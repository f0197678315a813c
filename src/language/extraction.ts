import type { Region } from '../core/geometry.ts';
import * as s from './shapes.ts';
import { exactKey, placeKeys, writeWithin, type Narrowing } from './target.ts';

export type ValueType = 'text' | 'number' | 'integer' | 'id';

/** A value to read off the screen: by the reader if its place is given, and otherwise by the verifier. */
export interface Extraction<Within = Region> extends Narrowing<Within> {
  type: ValueType;
  about?: string;
  /** For an identifier: an example, which shows where it has letters and where digits. */
  like?: string;
  after?: string;
  below?: string;
  label?: string;
  exact?: boolean;
}

const valueType = s.refine(s.choice('text', 'string', 'number', 'integer', 'id'), (type) =>
  type === 'string' ? 'text' : type,
);
const keys = s.object({
  type: valueType,
  about: s.described('For the verifier: which value is meant', s.text),
  like: s.described('For an id: an example, which tells O from 0 and I from 1', s.text),
  after: s.described('The text that it follows in its row', s.text),
  below: s.described('The text that it stands under', s.text),
  label: s.described('The label of the field that holds it', s.text),
  ...placeKeys,
  exact: exactKey,
});

export const extractionShape: s.Shape<Extraction> = s.shortOr(
  s.named('type', valueType),
  s.refine(keys, ({ like, type = like ? 'id' : 'text', ...place }, tree) => {
    if (like && type !== 'id') s.refuse(tree, '"like" goes with the type "id".');
    if (['after', 'below', 'label', 'about'].filter((key) => key in place).length > 1)
      s.refuse(tree, 'A value takes one of after, below, label and about.');
    if (place.about && Object.keys(place).length > 1)
      s.refuse(tree, '"about" is for the verifier, and takes no place.');
    return { type, ...(like && { like }), ...place };
  }),
);

export function writeExtraction({ within, ...rest }: Extraction): unknown {
  return within === undefined && Object.keys(rest).length === 1 ? rest.type : { ...rest, within: writeWithin(within) };
}
