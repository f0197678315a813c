import { DeskhandError, type SourcePosition } from '../core/errors.ts';
import type { Point } from '../core/geometry.ts';
import { parseChord } from '../core/keys.ts';
import { didYouMean } from '../core/names.ts';
import type { Tree } from './yaml-tree.ts';

const DAY_MS = 86_400_000;

export type JsonSchema = Record<string, unknown>;

/** One definition gives both the reader, whose errors point into the file, and the JSON Schema for editors. */
export interface Shape<T> {
  read(tree: Tree, key: string): T;
  schema: JsonSchema;
}

export type ValueOf<S> = S extends Shape<infer T> ? T : never;
type Fields = Record<string, Shape<unknown>>;
export type Read<F extends Fields, R extends keyof F> = { [K in R]: ValueOf<F[K]> } & {
  [K in Exclude<keyof F, R>]?: ValueOf<F[K]>;
};

export function refuse(where: { position: SourcePosition }, problem: string): never {
  throw new DeskhandError('BAD_FILE', problem, where.position);
}

function expected(tree: Tree, key: string, what: string): never {
  const found = {
    empty: 'nothing',
    list: 'a list',
    map: 'keys and values',
    text: tree.kind === 'text' ? JSON.stringify(tree.text) : '',
  };
  const hint = what === 'a text' && tree.kind !== 'empty' ? ' If that is the text, put it in quotes.' : '';
  return refuse(tree, `"${key}" needs ${what}, but has ${found[tree.kind]}.${hint}`);
}

export function scalar<T>(what: string, schema: JsonSchema, parse: (text: string) => T | undefined): Shape<T> {
  return {
    schema,
    read: (tree, key) => (tree.kind === 'text' ? parse(tree.text) : undefined) ?? expected(tree, key, what),
  };
}

const ANY_SCALAR = { type: ['string', 'number', 'boolean'] };
export const anyText = scalar('a text', ANY_SCALAR, (value) => value);
export const text = scalar('a text', ANY_SCALAR, (value) => (value.trim() ? value : undefined));

export const flag = scalar('true or false', { type: 'boolean' }, (value) =>
  /^(true|yes|on)$/i.test(value) ? true : /^(false|no|off)$/i.test(value) ? false : undefined,
);

export function number(min: number, max: number, type: 'integer' | 'number' = 'integer'): Shape<number> {
  const pattern = type === 'integer' ? /^[+-]?\d+(\.0+)?$/ : /^[+-]?(\d+\.?\d*|\.\d+)$/;
  const what = `a ${type === 'integer' ? 'whole number' : 'number'} from ${min} to ${max}`;
  return scalar(what, { type, minimum: min, maximum: max }, (value) =>
    pattern.test(value.trim()) && Number(value) >= min && Number(value) <= max ? Number(value) : undefined,
  );
}

export function choice<const T extends string>(...options: T[]): Shape<T> {
  return scalar(`one of ${options.join(', ')}`, { enum: options }, (value) =>
    options.find((option) => option === value.trim().toLowerCase()),
  );
}

export function matching(what: string, pattern: RegExp): Shape<string> {
  return scalar(what, { type: 'string', pattern: pattern.source }, (value) =>
    pattern.test(value) ? value : undefined,
  );
}

export const duration = scalar(
  'a time of up to a day with its unit, such as 500ms, 20s or 2m',
  { type: 'string' },
  (value) => {
    const [, amount, unit = ''] = /^(\d+(?:\.\d+)?) ?(ms|s|sec|m|min|h)$/.exec(value.trim().toLowerCase()) ?? [];
    const ms = Number(amount) * ({ ms: 1, s: 1000, sec: 1000, m: 60_000, min: 60_000, h: 3_600_000 }[unit] ?? NaN);
    return ms > 0 && ms <= DAY_MS ? ms : undefined;
  },
);

export const version = scalar('1 (a higher version needs a newer Deskhand)', { const: 1 }, (value) =>
  Number(value) === 1 ? 1 : undefined,
);

/** Also a file name. */
export const name = matching('a name of letters, digits, "-", "_" and "."', /^[A-Za-z0-9][\w.-]{0,63}$/);

export const variableName = matching('names of letters, digits, "_" and "-"', /^[A-Za-z_][\w-]*$/);

export const chord = refine(text, (written, tree) => {
  const parsed = parseChord(written);
  return typeof parsed === 'string' ? refuse(tree, parsed) : parsed;
});

export function list<T>(item: Shape<T>, minItems = 0): Shape<T[]> {
  return {
    schema: { type: minItems ? 'array' : ['array', 'null'], items: item.schema, minItems },
    read(tree, key) {
      if (tree.kind === 'text' || tree.kind === 'map') expected(tree, key, 'a list, each item after "- "');
      const items = tree.kind === 'list' ? tree.items : [];
      if (items.length < minItems)
        refuse(
          tree,
          `"${key}" is ${items.length > 0 ? 'too short' : 'empty'}. Give it at least ${minItems === 1 ? 'one item' : `${minItems} items`}.`,
        );
      return items.map((each) => item.read(each, key));
    },
  };
}

export function oneOrMore<T>(item: Shape<T>): Shape<T[]> {
  const many = list(item, 1);
  return {
    schema: { anyOf: [item.schema, many.schema] },
    read: (tree, key) => (tree.kind === 'list' ? many.read(tree, key) : [item.read(tree, key)]),
  };
}

export function dictionary<T>(keys: Shape<string>, value: Shape<T>): Shape<Map<string, T>> {
  return {
    schema: { type: ['object', 'null'], additionalProperties: value.schema },
    read(tree, key) {
      const entries =
        tree.kind === 'map' ? tree.entries : tree.kind === 'empty' ? [] : expected(tree, key, 'names and values');
      return new Map(
        entries.map((entry) => [
          keys.read({ kind: 'text', text: entry.key, quoted: true, position: entry.position }, key),
          value.read(entry.value, entry.key),
        ]),
      );
    },
  };
}

export function object<F extends Fields, R extends keyof F & string = never>(
  fields: F,
  ...required: R[]
): Shape<Read<F, R>> {
  const known = Object.keys(fields);
  const properties = Object.fromEntries(known.map((key) => [key, fields[key]!.schema]));
  const examples = known.filter((each) => each !== 'version').slice(0, 4);
  return {
    schema: { type: 'object', properties, required, additionalProperties: false },
    read(tree, key) {
      if (tree.kind !== 'map') return expected(tree, key, `keys such as ${examples.join(', ')}`);
      const result: Record<string, unknown> = {};
      for (const entry of tree.entries) {
        if (!Object.hasOwn(fields, entry.key)) {
          const comma =
            entry.value.kind === 'empty' ? ' If it is part of a text that holds a comma, put that text in quotes.' : '';
          const hint = didYouMean(entry.key, known) || comma || ` Known here: ${known.join(', ')}.`;
          refuse(entry, `Unknown key "${entry.key}".${hint}`);
        }
        result[entry.key] = fields[entry.key]!.read(entry.value, entry.key);
      }
      for (const missing of required) if (!(missing in result)) refuse(tree, `"${missing}" is missing here. Add it.`);
      return result as Read<F, R>;
    },
  };
}

/** A value with a short form, written as a scalar, and a long one. */
export function shortOr<S, L>(short: Shape<S>, long: Shape<L>): Shape<S | L> {
  return {
    schema: { anyOf: [short.schema, long.schema] },
    read: (tree, key) => (tree.kind === 'text' || tree.kind === 'empty' ? short : long).read(tree, key),
  };
}

/** A value with a short form, written as a list, and a long one with keys. */
export function listOr<S, L>(short: Shape<S>, long: Shape<L>): Shape<S | L> {
  return {
    schema: { anyOf: [short.schema, long.schema] },
    read: (tree, key) => (tree.kind === 'map' ? long : short).read(tree, key),
  };
}

/** Reads a bare value as an object with this one key. */
export function named<K extends string, T>(key: K, shape: Shape<T>): Shape<Record<K, T>> {
  return refine(shape, (value) => ({ [key]: value }) as Record<K, T>);
}

/** An object with one required key, whose value may be written alone. */
export function shortFor<K extends string, T, F extends Fields>(
  key: K,
  shape: Shape<T>,
  optional: F,
): Shape<Record<K, T> & Read<F, never>> {
  return shortOr(named(key, shape), object({ [key]: shape, ...optional }, key)) as Shape<Record<K, T> & Read<F, never>>;
}

/** The shapes of a table's rows. What each reads gets the row's key as its `kind`. */
export function tagged<T, K extends string>(
  table: Record<K, { about?: string; shape: Shape<object> }>,
): Record<K, Shape<T>> {
  const shapes = (Object.keys(table) as K[]).map((kind) => {
    const { about, shape } = table[kind];
    const tag = (value: object): object => (Array.isArray(value) ? value.map(tag) : { kind, ...value });
    return [kind, refine(about ? described(about, shape) : shape, tag)];
  });
  return Object.fromEntries(shapes) as Record<K, Shape<T>>;
}

export function refine<A, B>(shape: Shape<A>, convert: (value: A, tree: Tree, key: string) => B): Shape<B> {
  return { schema: shape.schema, read: (tree, key) => convert(shape.read(tree, key), tree, key) };
}

export function described<T>(description: string, shape: Shape<T>): Shape<T> {
  return { ...shape, schema: { description, ...shape.schema } };
}

function numbers(form: string, length: number, least = 0): Shape<number[]> {
  const items = list(number(least, 65_535));
  return {
    schema: { ...items.schema, type: 'array', minItems: length, maxItems: length },
    read: (tree, key) =>
      tree.kind === 'list' && tree.items.length === length ? items.read(tree, key) : expected(tree, key, form),
  };
}

export const point = refine(numbers('[x, y]', 2), ([x = 0, y = 0]): Point => ({ x, y }));

export const offset = refine(numbers('[dx, dy]', 2, -65_535), ([x = 0, y = 0]): Point => ({ x, y }));

export const region = refine(numbers('[x, y, width, height]', 4), ([x = 0, y = 0, width = 0, height = 0], tree) => {
  if (width === 0 || height === 0) refuse(tree, 'A region is [x, y, width, height], and its size cannot be 0.');
  return { x, y, width, height };
});
