import { expect, test } from 'vitest';
import { GAP_HEIGHTS, inOneLine } from '../../src/reader/layout.ts';

test('a quotation mark in large text joins its line, and a sign of the same size at mid height does not', () => {
  const word = { x: 1122, y: 515, width: 260, height: 24 };
  const quote = { x: 1111, y: 516, width: 9, height: 10 };
  expect([quote, { ...quote, y: 523 }].map((mark) => inOneLine(mark, word, GAP_HEIGHTS.inLine))).toEqual([true, false]);
});
