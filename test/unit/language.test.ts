import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { DeskhandError } from '../../src/core/errors.ts';
import { parseChord } from '../../src/core/keys.ts';
import { shellCommand } from '../../src/language/shell-command.ts';
import { parseDesktopConfig, parseVncUrl } from '../../src/language/desktop-config.ts';
import { parseModelsConfig } from '../../src/language/models-config.ts';
import { parsePlaybook } from '../../src/language/playbook.ts';
import { stepLines } from '../../src/language/step-text.ts';
import { parseSuite } from '../../src/language/suite.ts';
import { Recogniser } from '../../src/language/recognise.ts';
import { escapeTemplate, Variables } from '../../src/language/variables.ts';
import { parseWorkflows } from '../../src/language/workflows.ts';
import { anyText, steps } from '../support/arbitraries.ts';

const suiteWith = (...lines) =>
  `tests:\n  - name: one\n    steps:\n${lines.map((line, index) => `      ${index ? ' ' : '-'} ${line}\n`).join('')}`;
const stepOf = (...lines) => parseSuite(suiteWith(...lines), 'a.suite.yaml').tests[0].steps[0];
function problemIn(source) {
  try {
    return parseSuite(source, 'a.suite.yaml');
  } catch (error) {
    return error.describe();
  }
}

describe('a suite', () => {
  test.each(['007', '64.50', 'true', 'null', '~', '1e3', '0x1F', '2026-01-01'])('keeps %s as it is written', (text) => {
    expect(stepOf(`type: ${text}`, `see: ${text}`)).toMatchObject({ action: { text }, checks: [{ query: { text } }] });
  });

  test.each([
    [['see: Order #42'], /4:14 .*Write "Order #42"/],
    [['see:'], /"see" needs a text, but has nothing/],
    [['clik: Save'], /4:9 +Unknown key "clik". Did you mean "click"\?/],
    [['click: Save', 'type: a'], /one action, but this has click and type/],
    [['click: { text: ${a} }'], /needs quotes/],
    [['press: cmd+entr'], /Did you mean "enter"/],
    [['see: a', 'timeout: 20'], /with its unit/],
    [['see: a', 'see: b'], /5:9 +"see" is given twice/],
    [['type: hello\\n'], /to press Enter/],
  ])('refuses %j with a place and a remedy', (lines, message) => {
    expect(problemIn(suiteWith(...lines))).toMatch(message);
  });

  test('reads the same with a BOM, CRLF and blank lines', () => {
    const clean = suiteWith('click: { text: Edit, row: Invoice 42 }', 'see: Saved');
    const saved = `\uFEFF${clean.replaceAll('\n', '\r\n\r\n')}`;
    expect(stepLines(parseSuite(saved, 'a.suite.yaml').tests[0].steps[0])).toEqual([
      'click: { text: Edit, row: Invoice 42 }',
      'see: Saved',
    ]);
  });

  test('refuses deep nesting and an alias bomb', () => {
    expect(problemIn(`tests: ${'['.repeat(100_000)}${']'.repeat(100_000)}`)).toMatch(/nested more than 32/);
    const bomb = Array.from(
      { length: 12 },
      (_, level) => `a${level + 1}: &a${level + 1} [${Array(9).fill(`*a${level}`)}]`,
    );
    expect(problemIn(['a0: &a0 x', ...bomb].join('\n'))).toMatch(/expands to more than/);
  });

  test('reads back any step that is written', () => {
    fc.assert(
      fc.property(steps, (step) => {
        expect(stepOf(...stepLines(step))).toMatchObject(step);
      }),
    );
  });
});

test('every parser either reads a damaged file or names a place in it', () => {
  const samples = [
    [parseSuite, suiteWith('click: { text: Edit, row: "${a}" }', 'see: [a, b]', 'timeout: 2s')],
    [
      parsePlaybook,
      'notes: [a]\nflows:\n  a: &a\n    goal: G\n    confidence: 0.5\n    steps:\n      - type: |\n          x\n',
    ],
    [
      parseWorkflows,
      'reset: [{ press: f5 }]\nworkflows:\n  - { name: a, input: { b: string }, steps: [{ see: c }] }\n',
    ],
    [parseModelsConfig, 'navigator: { api: openai, url: "http://127.0.0.1:1/v1", model: m }\n'],
    [parseDesktopConfig, 'provider: vnc\nurl: vnc://:pw@127.0.0.1:5901\n'],
  ];
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(3), fc.constantFrom(...':-[]{},&*#"\'\t\n !|>?%'.split(''), '')), {
    maxLength: 3,
  });
  fc.assert(
    fc.property(fc.constantFrom(...samples), edits, ([parse, source], changes) => {
      const damaged = changes.reduce(
        (text, [at, cut, put]) => text.slice(0, at % text.length) + put + text.slice((at % text.length) + cut),
        source,
      );
      try {
        parse(damaged, 'file.yaml');
      } catch (error) {
        expect(error).toBeInstanceOf(DeskhandError);
        expect(error.position.line).toBeGreaterThan(0);
      }
    }),
    { numRuns: 1500 },
  );
});

describe('variables', () => {
  test('are filled in once, and an escaped text is left alone', () => {
    fc.assert(
      fc.property(anyText, anyText, (value, text) => {
        const scope = Variables.of(Object.entries({ a: value, b: 'never' }));
        expect(scope.fill(`${escapeTemplate(text)} \${a}`)).toBe(`${text} ${value}`);
      }),
    );
  });

  test('come back out of typed text as whole words only', () => {
    expect(new Recogniser(Variables.of([['n', '1']]), 'Order ${n}').typed('1 of 10')).toBe('${n} of 10');
    fc.assert(
      fc.property(anyText, anyText, anyText, (before, value, after) => {
        const scope = Variables.of([['a', value]]);
        expect(scope.fill(new Recogniser(scope, '${a}').typed(before + value + after))).toBe(before + value + after);
      }),
    );
  });

  test('reach a real shell as one word, bare or in either quotes', () => {
    fc.assert(
      fc.property(anyText, fc.constantFrom('', '"', "'"), (value, quote) => {
        const command = shellCommand(Variables.of([['a', value]]).pieces(`printf '<%s>' ${quote}\${a}${quote}`));
        expect(execFileSync('/bin/sh', ['-c', command]).toString()).toBe(`<${value}>`);
      }),
    );
  });
});

test('a chord is read in any letter case and by common names', () => {
  expect(parseChord('Command + Shift + S')).toEqual({ modifiers: ['cmd', 'shift'], key: 's' });
  expect(parseChord('ctrl++')).toEqual({ modifiers: ['ctrl'], key: 'plus' });
  expect(parseChord('Page Down')).toEqual({ modifiers: [], key: 'pagedown' });
});

test('a VNC password may hold any character', () => {
  expect(parseVncUrl('vnc://:p@ss/w:rd@127.0.0.1:5901')).toEqual({
    host: '127.0.0.1',
    port: 5901,
    password: 'p@ss/w:rd',
  });
  expect(parseVncUrl('vnc://127.0.0.1:99999')).toBeUndefined();
});

test.each([
  ['steps: [{ click: Add, see: Added }, { press: escape }]', /Nothing confirms this last action/],
  ['exists: [{ click: Search }], steps: [{ see: Added }]', /needs a check/],
  ['input: { PIN: string }, steps: [{ see: Added }]', /PIN is a variable or secret already/],
])('a workflow with %s is refused', (keys, problem) => {
  expect(() => parseWorkflows(`secrets: [PIN]\nworkflows: [{ name: a, ${keys} }]`, 'a.yaml')).toThrow(problem);
});
