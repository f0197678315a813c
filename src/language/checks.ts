import type { Region } from '../core/geometry.ts';
import * as s from './shapes.ts';
import {
  mapTexts,
  narrowing,
  queryShape,
  writeRegion,
  writeTarget,
  writeWithin,
  type Box,
  type TextQuery,
  type WrittenText,
} from './target.ts';
import type { Tree } from './yaml-tree.ts';

export type Check =
  | { kind: 'see' | 'notSee' | 'appears'; query: TextQuery }
  | { kind: 'never'; query: TextQuery; forMs?: number }
  | { kind: 'pixels'; region: Region; color: string; atLeast: number; tolerance: number }
  | { kind: 'file'; path: string; contains: string[] }
  | { kind: 'expect'; statement: string; within?: Region; ignore: Region[] };

export type CheckKind = Check['kind'];
export type CheckOf<Kind extends CheckKind> = Check & { kind: Kind };

export type WrittenNever = string | (TextQuery<Box> & { for?: number | string });

/** What code passes to the method of the same name. */
export interface WrittenChecks extends Record<'see' | 'notSee' | 'appears', WrittenText | WrittenText[]> {
  never: WrittenNever | WrittenNever[];
  pixels: { region: Box; color: string; atLeast: number; tolerance?: number };
  file: string | { path: string; contains?: string | string[] };
  expect: string;
}

interface Syntax<C> {
  /** One key can give several checks. */
  shape: s.Shape<Omit<C, 'kind'> | Omit<C, 'kind'>[]>;
  /** The inverse of `shape`. Playbooks store a fingerprint of this, so it must not change. */
  write(check: C): unknown;
  /** Applies `change` to each of its texts that may name a variable. */
  map?(check: C, change: (text: string) => string): Partial<C>;
  /** It finds something on screen. Beside such a check, a page that looks empty is taken to be the right one. */
  findsContent?: true;
  needsGuest?: true;
}

const DEFAULT_TOLERANCE_LEVELS = 24; // Of 255. Enough for a colour profile, and too little for another colour.

const textCheck = (about: string): Syntax<{ query: TextQuery }> => ({
  shape: s.described(about, s.oneOrMore(s.named('query', queryShape))),
  write: ({ query }) => writeTarget(query),
  map: ({ query }, change) => ({ query: mapTexts(query, change) }),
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

/** Every check of the language, in the order in which a step makes them. agent/checks/table.ts says how. */
export const CHECKS: { [Kind in CheckKind]: Syntax<CheckOf<Kind>> } = {
  see: { ...textCheck('Text that must be on screen'), findsContent: true },
  appears: { ...textCheck('Text that was not there before the action'), findsContent: true },
  notSee: textCheck('Text that must not be on screen'),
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
    needsGuest: true,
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
  never: {
    shape: neverShape,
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

export function writeChecks(checks: readonly Check[]): Record<string, unknown> {
  const data: Record<string, unknown> = {};
  for (const check of checks) {
    const value = (CHECKS[check.kind] as Syntax<Check>).write(check);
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

export const writeDuration = (ms: number): string => (ms % 1000 ? `${ms}ms` : `${ms / 1000}s`);
