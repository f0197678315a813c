// The sources of `data` on a real desktop, and by the real clock.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { makeProject } from '../support/project.ts';

const writes = (text, file) => ({ shell: `(sleep 0.5; printf %s '${text}' > ${file}) >/dev/null 2>&1 &` });

test("a guest's files and commands are read until they hold, and a source that fails says how", async () => {
  const silent = createServer(() => undefined);
  await once(silent.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => silent.close().closeAllConnections());
  const nothing = { shell: 'true' };
  const cases = [
    [{ ...writes('{"total":12.50}', 'a.json'), data: { file: '~/a.json', json: '$.total', equals: 12.5 } }],
    [{ ...writes('{"total":12}', 'b.json'), data: { file: '~/b.*', json: '$.total', equals: 12.5 } }, /It is "12"/],
    [{ ...writes('$(x); y', 'c'), data: { shell: 'echo Warning >&2; grep -F ${value} c', equals: '${value}' } }],
    [{ ...nothing, data: { file: '~/a.json', contains: 'total' } }, /was so before the action too/],
    [{ ...nothing, data: { shell: 'echo locked >&2; exit 5', equals: '' } }, /exited with 5. It said "locked"/],
    [{ ...nothing, data: { shell: 'yes', contains: 'y' }, timeout: '60s' }, /over the limit of 20 MB/],
    [{ ...nothing, data: { shell: 'sleep 100', equals: '' }, timeout: '1s' }, /No answer came within 1 s/],
    [
      { ...nothing, data: { http: `http://127.0.0.1:${silent.address().port}`, equals: '' }, timeout: '1s' },
      /No answer came within 1 s/,
    ],
  ];
  const tests = cases.map(([step], at) => ({ name: `case ${at}`, steps: [step] }));
  const run = await makeProject({ 'a.suite.yaml': { timeout: '4s', vars: { value: '$(x); y' }, tests } }).run();
  expect(
    run.errors.map((error) => error?.message),
    run.output,
  ).toEqual(cases.map(([, problem]) => problem && expect.stringMatching(problem)));
});
