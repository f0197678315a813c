import type { Region } from '../core/geometry.ts';
import { assertionShape, mapAssertion, type Assertion } from './assertion.ts';
import { dataShape, mapData, writeData, type DataQuery, type WrittenData } from './data.ts';
import * as s from './shapes.ts';
import {
  fieldShape,
  mapTexts,
  narrowing,
  placeKeys,
  soughtShape,
  targetShape,
  writeQuery,
  writeRegion,
  writeTarget,
  writeWithin,
  type Box,
  type Query,
  type Target,
  type TextQuery,
  type WrittenQuery,
  type WrittenTarget,
} from './target.ts';
import type { Tree } from './yaml-tree.ts';

export type StateKind = 'checked' | 'unchecked' | 'enabled' | 'disabled' | 'selected';

export type Check =
  | { kind: 'see' | 'notSee' | 'appears' | 'still'; query: Query }
  | { kind: StateKind; target: Target }
  | { kind: 'value'; target: Target; is: string }
  /** With a `column`, its texts are all of that column's cells. */
  | { kind: 'order'; is: string[]; column?: string; within?: Region | string }
  | { kind: 'assert'; assertion: Assertion }
  | { kind: 'never'; query: TextQuery; forMs?: number }
  | { kind: 'pixels'; region: Region; color: string; atLeast: number; tolerance: number }
  | { kind: 'file'; path: string; contains: string[] }
  | { kind: 'data'; data: DataQuery }
  | { kind: 'expect'; statement: string; within?: Region; ignore: Region[] };

export type CheckKind = Check['kind'];
export type CheckOf<Kind extends CheckKind> = Check & { kind: Kind };

type Several<T> = T | T[];

type CountedQuery = WrittenQuery | (Exclude<WrittenQuery, string> & { count: number });

export type WrittenNever = string | (TextQuery<Box> & { for?: number | string });

/** What code passes to the method of the same name. */
export interface WrittenChecks
  extends Record<'notSee' | 'appears', Several<WrittenQuery>>, Record<StateKind, Several<WrittenTarget>> {
  see: Several<CountedQuery>;
  still: Several<CountedQuery>;
  value: Several<{ target: WrittenTarget; is: string | number }>;
  order: string[] | { is: string[]; column?: string; within?: Box | string };
  assert: Several<Assertion<string | number>>;
  never: WrittenNever | WrittenNever[];
  pixels: { region: Box; color: string; atLeast: number; tolerance?: number };
  file: string | { path: string; contains?: string | string[] };
  data: Several<WrittenData>;
  expect: string;
}

interface Syntax<C> {
  /** One key can give several checks. */
  shape: s.Shape<Omit<C, 'kind'> | Omit<C, 'kind'>[]>;
  /** The inverse of `shape`. Playbooks store a fingerprint of this, so it must not change. */
  write(check: C, folder?: string): unknown;
  /** Applies `change` to each of its texts that may name a variable. */
  map?(check: C, change: (text: string) => string): Partial<C>;
  /** It finds something on screen. Beside such a check, a page that looks empty is taken to be the right one. */
  findsContent?: true;
  /** It says nothing of whether the last action had an effect. */
  provesNoAction?: true;
}

const DEFAULT_TOLERANCE_LEVELS = 24; // Of 255. Enough for a colour profile, and too little for another colour.

const textCheck = (about: string): Syntax<{ query: Query }> => ({
  shape: s.described(about, s.oneOrMore(s.named('query', soughtShape))),
  write: ({ query }, folder) => writeQuery(query, folder),
  map: ({ query }, change) => ({ query: mapTexts(query, change) }),
});

/** No model is asked about a state. */
const withoutLooks = (shape: s.Shape<Target>): s.Shape<Target> =>
  s.refine(shape, (target, tree, key) =>
    target.looks === undefined
      ? target
      : s.refuse(tree, `In a check, "${key}" takes no "looks". Use a label, a role or an image.`),
  );

const stateCheck = (about: string, short: 'text' | 'label'): Syntax<{ target: Target }> => ({
  shape: s.described(about, s.oneOrMore(s.named('target', withoutLooks(short === 'label' ? fieldShape : targetShape)))),
  write: ({ target }, folder) => writeTarget(target, folder, short),
  map: ({ target }, change) => ({ target: mapTexts(target, change) }),
  findsContent: true,
});
export const neverShape = s.described(
  'Text that must be in no frame',
  s.oneOrMore(
    s.refine(s.shortFor('text', s.text, { ...narrowing, for: s.duration }), ({ for: forMs, ...query }) => {
      return { kind: 'never' as const, query, forMs };
    }),
  ),
);

const color = s.matching('a colour such as "#1a7f37", in quotes', /^#?([0-9a-fA-F]{3}){1,2}$/);
const pixelKeys = { region: s.region, color, atLeast: s.number(1, 100_000_000), tolerance: s.number(0, 128) };

/** Every check of the language, in the order in which a step makes them. engine/checks/table.ts says how. */
export const CHECKS: { [Kind in CheckKind]: Syntax<CheckOf<Kind>> } = {
  see: { ...textCheck('Text that must be on screen'), findsContent: true },
  appears: { ...textCheck('Text that was not there before the action'), findsContent: true },
  notSee: textCheck('Text that must not be on screen'),
  still: {
    ...textCheck('Text that was there before the action, and still is'),
    findsContent: true,
    provesNoAction: true,
  },
  checked: stateCheck('A checkbox, radio button or switch that must be on', 'label'),
  unchecked: stateCheck('A checkbox, radio button or switch that must be off', 'label'),
  enabled: stateCheck('A control that must not be greyed out', 'text'),
  disabled: stateCheck('A control that must be greyed out', 'text'),
  selected: stateCheck('A tab, row or item that must be the chosen one', 'text'),
  value: {
    shape: s.described(
      'A field, drop-down or cell that must hold exactly this',
      s.oneOrMore(s.object({ target: withoutLooks(fieldShape), is: s.anyText }, 'target', 'is')),
    ),
    write: ({ target, is }, folder) => ({ target: writeTarget(target, folder, 'label'), is }),
    map: ({ target, is }, change) => ({ target: mapTexts(target, change), is: change(is) }),
    findsContent: true,
  },
  order: {
    shape: s.described(
      'Texts that must stand in this order, from the top or from the left',
      s.listOr(
        s.named('is', s.list(s.text, 2)),
        s.refine(
          s.object({ is: s.list(s.text, 1), column: placeKeys.column, within: placeKeys.within }, 'is'),
          (value, tree) =>
            (value.column ?? value.is[1]) ? value : s.refuse(tree, '"order" needs two texts or more, or a "column".'),
        ),
      ),
    ),
    write: ({ is, column, within }) => ((column ?? within) ? { column, within: writeWithin(within), is } : is),
    map: ({ is, column, within }, change) => ({ ...mapTexts({ column, within }, change), is: is.map(change) }),
    findsContent: true,
  },
  assert: {
    shape: s.described(
      'Compares a value that was extracted or captured',
      s.oneOrMore(s.named('assertion', assertionShape)),
    ),
    write: ({ assertion }) => assertion,
    map: ({ assertion }, change) => ({ assertion: mapAssertion(assertion, change) }),
    provesNoAction: true,
  },
  file: {
    shape: s.refine(
      s.described(
        'A file that the action has made in the guest',
        s.shortFor('path', s.text, { contains: s.oneOrMore(s.text) }),
      ),
      (value) => ({ contains: [], ...value }),
    ),
    write: ({ path, contains }) => (contains[0] ? { path, contains: contains[1] ? contains : contains[0] } : path),
    map: ({ path, contains }, change) => ({ path: change(path), contains: contains.map(change) }),
  },
  pixels: {
    shape: s.refine(s.object(pixelKeys, 'region', 'color', 'atLeast'), (value) => {
      return { tolerance: DEFAULT_TOLERANCE_LEVELS, ...value };
    }),
    write: ({ region, color, atLeast, tolerance }) => ({ region: writeRegion(region), color, atLeast, tolerance }),
    findsContent: true,
  },
  expect: {
    shape: s.refine(s.described('A statement, decided by the baseline or the verifier', s.text), (statement) => {
      return { statement, ignore: [] };
    }),
    write: ({ statement }) => statement,
    map: ({ statement }, change) => ({ statement: change(statement) }),
  },
  data: {
    shape: s.described('What the app has stored', s.oneOrMore(s.named('data', dataShape))),
    write: ({ data }) => writeData(data),
    map: ({ data }, change) => ({ data: mapData(data, change) }),
  },
  never: {
    shape: neverShape,
    provesNoAction: true,
    write({ query, forMs }) {
      const written = writeTarget(query) as object | string;
      return forMs
        ? { ...(typeof written === 'string' ? { text: written } : written), for: writeDuration(forMs) }
        : written;
    },
    map: ({ query }, change) => ({ query: mapTexts(query, change) }),
  },
};

/** The keys of a step, or of a condition, that give checks. */
export const checkKeys = {
  ...s.tagged<Check | Check[], CheckKind>(CHECKS),
  within: s.described('For expect: the only region that counts', s.region),
  ignore: s.described('For expect: regions that may change', s.list(s.region)),
};

export function readChecks({ within, ignore, ...fields }: s.Read<typeof checkKeys, never>, tree: Tree): Check[] {
  const remedy = 'Narrow a text with { text: ..., within: ... }.';
  if (!fields.expect && (within ?? ignore))
    s.refuse(tree, `Beside a step, "within" and "ignore" belong to "expect". ${remedy}`);
  const checks = (Object.keys(CHECKS) as CheckKind[]).flatMap((kind) => fields[kind] ?? []);
  return checks.map((check) => (check.kind === 'expect' ? { ...check, within, ignore: ignore ?? [] } : check));
}

export function writeChecks(checks: readonly Check[], folder?: string): Record<string, unknown> {
  const data: Record<string, unknown> = {};
  for (const check of checks) {
    const value = (CHECKS[check.kind] as Syntax<Check>).write(check, folder);
    data[check.kind] = check.kind in data ? [data[check.kind], value].flat() : value;
    if (check.kind !== 'expect') continue;
    data.within = writeWithin(check.within);
    data.ignore = check.ignore.length > 0 ? check.ignore.map(writeRegion) : undefined;
  }
  return data;
}

export function mapCheck<C extends Check>(check: C, change: (text: string) => string): C {
  return { ...check, ...(CHECKS[check.kind] as Syntax<Check>).map?.(check, change) };
}

export const needsGuest = (check: Check): boolean =>
  check.kind === 'file' || (check.kind === 'data' && !!(check.data.file ?? check.data.shell));

export const dataIn = (checks: readonly Check[]): DataQuery[] =>
  checks.flatMap((check) => (check.kind === 'data' ? check.data : []));

/** The pictures that a check needs, by their absolute paths. */
export const imagesOf = (check: Check): string[] =>
  'query' in check && 'is' in check.query && check.query.is === 'image'
    ? [check.query.text]
    : 'target' in check && check.target.image
      ? [check.target.image]
      : [];

export const writeDuration = (ms: number): string => (ms % 1000 ? `${ms}ms` : `${ms / 1000}s`);
