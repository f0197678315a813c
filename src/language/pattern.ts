import { runInNewContext } from 'node:vm';
import { DeskhandError, messageOf } from '../core/errors.ts';
import * as s from './shapes.ts';

const MATCH_MS = 1000; // Only a pattern that backtracks without end takes this long.
export const VARIABLE = /\$?\$\{[^}]*\}/g;

export const patternShape = s.refine(s.text, (pattern, tree) => {
  try {
    compile(pattern.replace(VARIABLE, 'value'));
  } catch (error) {
    s.refuse(tree, `${messageOf(error)}. Put a "\\" before each sign that is meant as it is, in single quotes.`);
  }
  return pattern;
});

/** A variable's value is text, and no part of the pattern. */
export const mapPattern = (pattern: string, change: (text: string) => string): string =>
  pattern.replace(VARIABLE, (variable) => {
    const value = change(variable);
    return value === variable ? variable : value.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  });

const compile = (pattern: string): RegExp => new RegExp(pattern, /\\p\{/i.test(pattern) ? 'gu' : 'g');

/** Where the pattern matches in each of the texts. */
export function matchAll(pattern: string, texts: readonly string[]): { start: number; text: string }[][] {
  const expression = compile(pattern);
  const search = (): RegExpExecArray[][] => texts.map((text) => [...text.matchAll(expression)]);
  try {
    const found = runInNewContext('search()', { search }, { timeout: MATCH_MS }) as RegExpExecArray[][];
    return found.map((matches) => matches.map(({ index, 0: text }) => ({ start: index, text })));
  } catch {
    throw new DeskhandError('BAD_FILE', `The pattern ${pattern} takes too long. Remove its nested "+" or "*".`);
  }
}
