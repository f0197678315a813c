import fc from 'fast-check';

const AWKWARD = [
  ...'#:,-[]{}"\'\\$&*!|>%@` <',
  '${a}',
  '$${',
  '$(id)',
  ': ',
  ' #1',
  '007',
  'null',
  'é',
  '😀',
  'a',
  'Save',
  '&lt;',
  ']]>',
  '---',
];

/** Text made of what YAML, shells, templates and markup give a meaning to. */
export const anyText = fc.array(fc.constantFrom(...AWKWARD), { maxLength: 6 }).map((parts) => parts.join(''));
export const someText = anyText.filter((text) => text.trim() !== '');

const query = fc.record(
  { text: someText, row: someText, nth: fc.integer({ min: 1, max: 9 }) },
  { requiredKeys: ['text'], noNullPrototype: true },
);
const action = fc.oneof(
  query.map((target) => ({ kind: 'click', target })),
  someText.map((label) => ({ kind: 'doubleClick', target: { label } })),
  fc.tuple(someText, anyText).map(([label, text]) => ({ kind: 'fill', target: { label }, text })),
  fc.tuple(query, someText).map(([target, option]) => ({ kind: 'select', target, option })),
  anyText.map((text) => ({ kind: 'fill', text })),
  fc.tuple(query, someText).map(([target, option]) => ({ kind: 'deselect', target, option })),
  fc.tuple(query, fc.nat(200)).map(([target, halves]) => ({ kind: 'slide', target, percent: halves / 2 })),
  fc.tuple(query, someText).map(([target, file]) => ({ kind: 'upload', target, file })),
  fc.tuple(someText, anyText).map(([app, value]) => ({ kind: 'launch', app, env: new Map([['A', value]]) })),
  fc.array(someText, { minLength: 1, maxLength: 3 }).map((items) => ({ kind: 'menu', items })),
  someText.map((after) => ({ kind: 'extract', values: new Map([['total', { type: 'number', after }]]) })),
  fc.tuple(someText, anyText).map((run) => ({ kind: 'host', run, env: new Map([['A', run[1]]]) })),
  fc.tuple(someText, fc.constantFrom('', '\n')).map((parts) => ({ kind: 'type', text: parts.join('') })),
  fc
    .constantFrom('s', ',', '#', 'plus', 'escape')
    .map((key) => ({ kind: 'press', chord: { modifiers: ['mod'], key } })),
);
export const steps = fc
  .tuple(action, fc.array(query, { maxLength: 2 }))
  .map(([each, seen]) => ({ action: each, checks: seen.map((one) => ({ kind: 'see', query: one })) }));
