import { once } from 'node:events';
import { createServer } from 'node:http';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { warningOfResult } from '../../src/authoring/unchecked.ts';
import { parseStep } from '../../src/authoring/suite-file.ts';
import { compareData } from '../../src/engine/data/compare.ts';
import { Progress } from '../../src/core/progress.ts';
import { readAddress } from '../../src/engine/data/http.ts';
import { fillPath, valuesAt } from '../../src/language/json-path.ts';
import { describeStep } from '../../src/language/step-text.ts';
import { Variables } from '../../src/language/variables.ts';
import { permit } from '../../src/mcp/permissions.ts';

const stepOf = (text) => parseStep(text, 'a.suite.yaml');
const ORDERS =
  '{"orders":[{"name":"Acme","total":64.5,"code":"007","paid":true,"tags":["a \\"b\\""]},{"name":"Hooli","id":9007199254740993}]}';

test.each([
  ['json: "$.orders[0].total", equals: 64.50', 'holds'],
  ['json: "$.orders[0].total", atLeast: 65', 'fails'],
  ['json: "$.orders[0].code", equals: 7', 'fails'],
  ['json: "$.orders[0].paid", equals: true', 'holds'],
  ['json: "$.orders[0].tags", contains: \'a "b"\'', 'holds'],
  ['json: "$.orders[*].name", contains: [Hooli, Acme]', 'holds'],
  ['json: "$.orders[*].name", contains: [Hooli, Wayne]', 'fails'],
  ['json: "$.orders[*].name", equals: Acme', 'unknown'],
  ['json: "$.orders[1].id", equals: 9007199254740992', 'unknown'],
  ['json: "$.nothing", equals: ""', 'fails'],
  ['json: "$.nothing", matches: ".*"', 'fails'],
  ['json: "$.nothing", count: 0', 'holds'],
  ['json: "$.orders[*]", count: 1', 'fails'],
  ['contains: Hooli, matches: "^[{]"', 'holds'],
])('%s: %s', (keys, kind) => {
  const [{ data }] = stepOf(`data: { file: a, ${keys} }`).checks;
  expect(compareData(ORDERS, data, JSON.stringify).kind).toBe(kind);
});

test.each([
  ['{ equals: 1 }', /needs one of file, shell, host, http/],
  ['{ file: a, shell: b, equals: 1 }', /has file and shell/],
  ['{ file: a }', /needs one of equals/],
  ['{ file: a, headers: { A: b }, equals: 1 }', /"headers" goes with "http"/],
  ['{ file: a, count: 1 }', /Add a JSONPath/],
  ['{ file: a, json: "$[?(process.exit())]", equals: 1 }', /no JSONPath/],
])('data: %s is refused', (text, problem) => expect(() => stepOf(`data: ${text}`)).toThrow(problem));

test('a check is written as it was read', () => {
  const text = 'data: { http: "${api}/a", headers: { X-Key: "${KEY}" }, json: $.a, count: 2, contains: [ a, b ] }';
  expect(describeStep(stepOf(text))).toBe(text);
});

test.each(["'", '"'])('any value between %s quotes of a path finds itself alone', (quote) => {
  const texts = fc.oneof(fc.string({ unit: 'grapheme' }), fc.string({ unit: fc.constantFrom(...`'"\\]|@ \n\t=u0`) }));
  fc.assert(
    fc.property(texts, (name) => {
      const path = fillPath(Variables.of([['name', name]]).pieces(`$[?@ == ${quote}\${name}${quote}]`));
      expect(valuesAt(path, [`${name}x`, name])).toEqual([name]);
    }),
  );
});

test('outside quotes, a value adds nothing to a path', () => {
  const pathFor = (id) => fillPath(Variables.of([['id', id]]).pieces('$[?@.id == ${id}]'));
  expect(pathFor('12')).toBe('$[?@.id == 12]');
  expect(() => pathFor('0 || @.id')).toThrow(/Put its variable in single quotes/);
});

test.each([
  ['{ http: "http://app.test/api", equals: 1 }', undefined],
  ['{ http: "http://other.test/", equals: 1 }', /--allow-open/],
  ['{ http: "http://app.test/", headers: { A: "${KEY}" }, equals: 1 }', /--secret KEY/],
  ['{ file: ~/notes.txt, equals: 1 }', undefined],
  ['{ file: /etc/hosts, equals: 1 }', /--allow-shell/],
  ['{ shell: id, equals: 1 }', /--allow-shell/],
])("an MCP client's data: %s goes by the server's flags", (text, problem) => {
  const grants = { allowShell: false, places: ['http://app.test'], launches: [], secrets: [] };
  for (const step of [`data: ${text}`, `{ press: a, if: { data: ${text} } }`]) {
    const ask = () => permit(grants, stepOf(step), Variables.of([], ['KEY']), 'linux');
    if (problem) expect(ask).toThrow(problem);
    else expect(ask).not.toThrow();
  }
});

test.each([
  [
    ['fill: { target: Name, text: Ada }', '{ click: Save, appears: Users }'],
    /looks for "Ada".*data: \{ http: URL, contains: Ada \}/,
  ],
  [['{ click: Delete, appears: was deleted successfully }'], /Only the app's own message.*data: \{/],
  [['{ click: Delete, appears: was deleted successfully, notSee: Ada }'], undefined],
  [['check: Active', '{ click: Save, data: { file: a, equals: 1 } }'], undefined],
  [['{ click: Users, appears: Select user }'], undefined],
])('saving %j suggests a data check only if nothing shows the result', (steps, advice) => {
  expect(warningOfResult(steps.map(stepOf), [])).toEqual(advice && expect.stringMatching(advice));
});

test("a redirect takes an MCP client to no site that the server's flags leave out", async () => {
  const asked = [];
  const server = createServer(({ url, headers }, response) => {
    asked.push(url);
    const host = url === '/away' ? headers.host.replace('127.0.0.1', 'localhost') : headers.host;
    return url === '/end' ? response.end('Acme') : response.writeHead(302, { location: `http://${host}/end` }).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const site = `http://127.0.0.1:${server.address().port}`;
  const policy = { permit: (...given) => permit({ places: [site], secrets: [] }, ...given) };
  const context = {
    services: { policy, desktop: {} },
    scope: { variables: Variables.of([]), step: stepOf('press: a') },
  };
  const read = (path) => readAddress(context, { http: site + path }, new Progress());
  expect(await read('/here')).toEqual({ kind: 'text', text: 'Acme' });
  await expect(read('/away')).rejects.toThrow(/--allow-open/);
  expect(asked).toEqual(['/here', '/end', '/away']);
});
