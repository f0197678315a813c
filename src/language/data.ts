import { DeskhandError } from '../core/errors.ts';
import { comparisonKeys, COMPARISONS } from './assertion.ts';
import { jsonPathShape } from './json-path.ts';
import { mapPattern } from './pattern.ts';
import * as s from './shapes.ts';
import type { Piece } from './variables.ts';

/** Where stored data is read, and what it must be. It has one of `file`, `shell`, `host` and `http`. */
export interface DataQuery {
  file?: string;
  shell?: string;
  host?: string[];
  http?: string;
  headers?: Record<string, string>;
  json?: string;
  /** How many values `json` finds. */
  count?: number;
  equals?: string;
  contains?: string[];
  matches?: string;
  atLeast?: string;
  atMost?: string;
}

type Scalar = string | number | boolean;

export type WrittenData = (
  { file: string } | { shell: string } | { host: string[] } | { http: string; headers?: Record<string, string> }
) & {
  json?: string;
  count?: number;
  equals?: Scalar;
  contains?: Scalar | Scalar[];
  matches?: string;
  atLeast?: string | number;
  atMost?: string | number;
};

const SOURCES = ['file', 'shell', 'host', 'http'] as const;
const TESTS = [...COMPARISONS, 'count'] as const;

const headerName = s.matching('names of headers, such as Authorization', /^[\w!#$%&'*+.^`|~-]+$/);

const keys = s.object({
  file: s.described('A file in the guest', s.text),
  shell: s.described('A command for the guest, whose output is read', s.text),
  host: s.described('A program to run on this machine. Needs --allow-host', s.list(s.anyText, 1)),
  http: s.described('An address to GET from this machine', s.text),
  headers: s.refine(s.dictionary(headerName, s.text), (headers) => Object.fromEntries(headers)),
  json: s.described('A JSONPath, such as $.items[*].name', jsonPathShape),
  count: s.described('How many values "json" finds', s.number(0, 100_000_000)),
  ...comparisonKeys,
  contains: s.oneOrMore(s.text),
});

export const dataShape: s.Shape<DataQuery> = s.refine(keys, (data, tree) => {
  const sources = SOURCES.filter((key) => key in data);
  if (sources.length !== 1)
    s.refuse(tree, `"data" needs one of ${SOURCES.join(', ')}, but has ${sources.join(' and ') || 'none'}.`);
  if (!TESTS.some((key) => key in data)) s.refuse(tree, `"data" needs one of ${TESTS.join(', ')}.`);
  if (data.headers && !data.http) s.refuse(tree, '"headers" goes with "http". Remove it.');
  if (data.count !== undefined && !data.json) s.refuse(tree, '"count" counts what "json" finds. Add a JSONPath.');
  return data;
});

export const writeData = ({ contains, ...rest }: DataQuery): unknown => ({
  ...rest,
  contains: contains?.length === 1 ? contains[0] : contains,
});

/** Leaves the headers as they are, since only they may name a secret. */
export function mapData(data: DataQuery, change: (text: string) => string): DataQuery {
  const changed = Object.entries(data).map(([key, value]: [string, unknown]) => {
    if (Array.isArray(value)) return [key, (value as string[]).map((each) => change(each))];
    if (typeof value !== 'string') return [key, value];
    return [key, key === 'matches' ? mapPattern(value, change) : change(value)];
  });
  return Object.fromEntries(changed) as DataQuery;
}

/** A value in the path or the query is encoded, so that "R&D" stays one name. One that begins the address is taken as it is. */
export function addressOf(pieces: readonly Piece[]): URL {
  let address = '';
  let written = '';
  for (const { kind, text } of pieces.filter((piece) => piece.kind !== 'secret')) {
    if (kind === 'written') written += text;
    if (kind === 'written' || !/[/?]/.test(written.replace('://', ''))) address += text;
    else
      address += written.includes('?') ? encodeURIComponent(text) : text.split('/').map(encodeURIComponent).join('/');
  }
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url?.username || url?.password)
    throw new DeskhandError(
      'BAD_FILE',
      '"http" takes no login in its address. Give it under "headers", as Authorization.',
    );
  if (url && /^https?:$/.test(url.protocol)) return url;
  throw new DeskhandError(
    'BAD_FILE',
    `"http" needs an address that begins with https:// or http://, but has "${address}".`,
  );
}
