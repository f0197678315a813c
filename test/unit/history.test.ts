import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { describeTrend } from '../../src/report/trend.ts';
import { addToHistory, readHistory } from '../../src/runner/history.ts';
import { ROOT, temporaryFolder } from '../support/project.ts';

const startOf = (night) => new Date(Date.UTC(2027, 0, 1 + night)).toISOString();
const runOf = (night, ...ids) => ({
  runId: `${night}`,
  startedAt: startOf(night),
  tests: ids.map((id) => ({ id, name: id, file: 'a', status: 'passed', durationMs: night, attempts: [{}] })),
});
const newFile = () => join(temporaryFolder(), 'history.jsonl');
const nightsOf = ({ tests }) =>
  Object.fromEntries(tests.map(({ id, runs }) => [id, runs.map(({ durationMs }) => durationMs)]));
const upTo = (length) => Array.from({ length }, (_, at) => at);

test('a line that is cut anywhere costs only its own run, and is kept', async () => {
  const path = newFile();
  await addToHistory(
    path,
    upTo(4).map((night) => runOf(night, 'a')),
  );
  const lines = readFileSync(path, 'utf8').trimEnd().split('\n');
  await fc.assert(
    fc.asyncProperty(fc.nat(3), fc.integer({ min: 1, max: lines[0].length - 1 }), async (damaged, length) => {
      const text = lines.map((line, at) => (at === damaged ? line.slice(0, length) : line)).join('\n');
      writeFileSync(path, text);
      const history = await addToHistory(path, [runOf(4, 'a')]);
      expect(nightsOf(history).a).toEqual(upTo(5).filter((night) => night !== damaged));
      expect(await readHistory(path)).toEqual({ ...history, unread: [damaged + 1] });
      expect(readFileSync(path, 'utf8').startsWith(text)).toBe(true);
    }),
    { numRuns: 30 },
  );
});

test("each test keeps its last 50 runs, and a later version's line stays", async () => {
  const path = newFile();
  writeFileSync(path, '{"version":2}\n');
  await addToHistory(path, [runOf(0, 'rare', 'busy'), ...upTo(60).map((night) => runOf(night + 1, 'busy'))]);
  expect(nightsOf(await readHistory(path))).toEqual({ rare: [0], busy: upTo(50).map((night) => night + 11) });
  expect(readFileSync(path, 'utf8')).toMatch(/^\{"version":2\}\n/);
});

test('two processes add to one full file at once, and lose nothing', async () => {
  const path = newFile();
  await addToHistory(
    path,
    upTo(50).map((night) => runOf(night, 'a')),
  );
  const module = pathToFileURL(join(ROOT, 'dist/runner/history.js'));
  const script = `import { addToHistory } from '${module}'; for (const run of JSON.parse(process.argv[2])) await addToHistory(process.argv[1], [run]);`;
  const add = (first) =>
    execa(process.execPath, [
      '--input-type=module',
      '-e',
      script,
      path,
      JSON.stringify(upTo(10).map((night) => runOf(first + night, 'a'))),
    ]);
  await Promise.all([add(50), add(60)]);
  expect(nightsOf(await readHistory(path)).a).toEqual(upTo(50).map((night) => night + 20));
});

test.each([
  ['passed', ''],
  ['failed', 'new'],
  ['passed error failed', 'new'],
  ['passed failed error blocked', 'failing since 2027-01-02 (2 runs)'],
  ['failed error', ''],
  ['failed passed failed', 'new, red in 2 of the last 3'],
  [`flaky ${'passed '.repeat(17)}flaky flaky flaky`, 'flaky in 3 of the last 20'],
])('after %s, a test is "%s"', (statuses, trend) => {
  expect(describeTrend(statuses.split(' ').map((status, night) => ({ status, startedAt: startOf(night) })))).toBe(
    trend,
  );
});
