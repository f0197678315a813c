import { createRequire } from 'node:module';
import { runInNewContext } from 'node:vm';
import type { JSONPathQuery, JSONValue } from 'json-p3';
import { DeskhandError, messageOf } from '../core/errors.ts';
import * as s from './shapes.ts';
import { VARIABLE } from './pattern.ts';
import type { Piece } from './variables.ts';

const QUERY_MS = 2000; // Only a path that multiplies its matches without end takes this long.
const CLOSED_STRING = /'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"/g;
const QUOTES: Record<string, string> = { "'": '\\u0027', '"': '\\u0022' };
const PLAIN_VALUE = /^(-?\d+(\.\d+)?|\w+)$/;

/** The library is loaded for the first path, so that a suite with none starts no later. */
const compile = (path: string): JSONPathQuery =>
  (createRequire(import.meta.url)('json-p3') as typeof import('json-p3')).compile(path);

export const jsonPathShape = s.refine(s.text, (path, tree) => {
  // A variable may stand for a name or for a number.
  const problems = ['a', '1'].map((value) => {
    try {
      return void compile(path.replace(VARIABLE, value));
    } catch (error) {
      return messageOf(error);
    }
  });
  const remedy = `Write it as $.total, $.items[*].name or $.items[?@.name == 'Acme'].price.`;
  return problems.every(Boolean) ? s.refuse(tree, `"json" is no JSONPath: ${problems[0]}. ${remedy}`) : path;
});

/** For a string in either kind of quotes. */
const escaped = (text: string): string =>
  [...text].map((sign) => QUOTES[sign] ?? JSON.stringify(sign).slice(1, -1)).join('');

/** A variable's value is text, and no part of the path's syntax. */
export function fillPath(pieces: readonly Piece[]): string {
  let path = '';
  for (const { kind, text } of pieces.filter((piece) => piece.kind !== 'secret')) {
    const isQuoted = /['"]/.test(path.replace(CLOSED_STRING, ''));
    if (kind === 'value' && !isQuoted && !PLAIN_VALUE.test(text))
      throw new DeskhandError(
        'BAD_FILE',
        `In "json", ${JSON.stringify(text)} is no number or plain name. Put its variable in single quotes.`,
      );
    path += kind === 'value' ? escaped(text) : text;
  }
  return path;
}

export function valuesAt(path: string, document: unknown): unknown[] {
  const search = (): unknown[] =>
    compile(path)
      .query(document as JSONValue)
      .values();
  try {
    return runInNewContext('search()', { search }, { timeout: QUERY_MS }) as unknown[];
  } catch (error) {
    throw new DeskhandError('BAD_FILE', `The path ${path} cannot be followed: ${messageOf(error)}. Make it simpler.`);
  }
}
