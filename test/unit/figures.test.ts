import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { FIGURES_FOLDER, figuresNameFor, MARKED_BLOCK, PAGE, pageWithFigures } from '../../bench/lib/figures.ts';

const page = readFileSync(PAGE, 'utf8');

test('the tables of the benchmarks page are those of the stored figures', async () => {
  expect(page, 'Run: npx tsx bench/tables.ts').toBe(await pageWithFigures(page));
});

test('the page shows each file of figures once', () => {
  const shown = [...page.matchAll(MARKED_BLOCK)].map(([, name]) => `${name}.json`);
  expect(shown.sort()).toEqual(readdirSync(FIGURES_FOLDER).sort());
});

test('a figure that was edited on the page is put back', async () => {
  const edited = page.replace(/\| \d+ of \d+ /, '| 1 of 0 ');
  expect(edited).not.toBe(page);
  expect(await pageWithFigures(edited)).toBe(page);
});

test.each([
  ['faults', {}, {}, 'faults'],
  ['models', { models: 'mine.yaml' }, {}, 'models'],
  ['miniwob', { models: 'mine.yaml' }, {}, 'miniwob-models'],
  ['flows', { folders: ['retina'] }, {}, 'flows-to-2x'],
  ['screens', { folders: ['final'] }, {}, 'screens-first-sight'],
  ['scene', { folders: ['final'] }, {}, 'scene-first-sight'],
  ['flows', { folders: ['values'] }, { LEARN_AT: '2x' }, 'flows-from-2x'],
])('a full run of %s with %j and %j is stored as %s', (benchmark, options, env, name) => {
  expect(figuresNameFor(benchmark, options, env)).toBe(name);
});

test.each([
  ['apps', { folders: ['django'] }, {}],
  ['speed', { folders: ['../other-checkout'] }, {}],
  ['apps', { models: 'mine.yaml' }, {}],
  ['faults', { sample: 10 }, {}],
  ['screens', { reader: 'built-in' }, {}],
  ['retina', {}, { ORDERS: '2x' }],
  ['record', {}, { DROPS: 'silently' }],
  ['flows', {}, { LEARN_AT: '2x' }],
])('a partial run of %s with %j and %j is not stored', (benchmark, options, env) => {
  expect(figuresNameFor(benchmark, options, env)).toBeUndefined();
});
