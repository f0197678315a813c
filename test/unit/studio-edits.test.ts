import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SuiteSource } from '../../src/authoring/suite-source.ts';
import { describeStep, inlineYaml } from '../../src/language/step-text.ts';
import { DraftTest } from '../../src/studio/recording/draft.ts';
import { undoable } from '../../src/studio/review/undoable.ts';
import { StepEdits } from '../../src/studio/running/step-edits.ts';
import { makeProject } from '../support/project.ts';

const STEPS = [
  ['click: Save'],
  ['click: Save # Why not.', '# Between.', 'see: Saved   # Last.'],
  ['{ click: Save, see: "A, b" }'],
  ['click:', '  text: Save', '', '  row: Acme'],
  ['type: |', '  one', '', '  two'],
];
const suites = fc
  .record({
    steps: fc.array(fc.constantFrom(...STEPS), { minLength: 1, maxLength: 4 }),
    indent: fc.constantFrom('    ', '      '),
    dash: fc.constantFrom('- ', '-   '),
    between: fc.constantFrom('', '\n', '# A remark.\n'),
    eol: fc.constantFrom('\n', '\r\n'),
    mark: fc.constantFrom('', '\uFEFF'),
    index: fc.nat(3),
  })
  .map(({ steps, indent, dash, between, eol, mark, index }) => {
    const item = (lines) =>
      lines.map((line, at) => line && indent + (at === 0 ? dash : ' '.repeat(dash.length)) + line).join('\n');
    const text = `${mark}# Top.\ntests:\n  - name: one\n    steps:\n${steps.map((lines) => `${item(lines)}\n`).join(between)}# End.\n`;
    const address = { test: 'one', index: index % steps.length };
    return {
      source: new SuiteSource(text.replaceAll('\n', eol), 'a.suite.yaml'),
      address,
      written: steps[address.index].join('\n'),
    };
  });
const stepsOf = ({ suite }) => suite.tests[0].steps.map(describeStep);

test('a step is given as it was written, and writing it back changes no byte', () => {
  fc.assert(
    fc.property(suites, ({ source, address, written }) => {
      expect(source.textOf(address)).toBe(written);
      expect(source.withStep(address, written).text).toBe(source.text);
    }),
  );
});

test('an edit changes its own step alone, and can be taken back to the byte', () => {
  fc.assert(
    fc.property(suites, fc.stringMatching(/^[a-z][ -#%-~]{0,12}[a-z]$/), ({ source, address, written }, label) => {
      const step = `click: ${inlineYaml(label)}\nsee: Done`;
      const edited = source.withStep(address, step);
      expect(stepsOf(edited)).toEqual(stepsOf(source).with(address.index, step.replace('\n', ', ')));
      expect(edited.withStep(address, written).text).toBe(source.text);
    }),
  );
});

test('a step in brackets stays in brackets, a pasted one may have its dash, and two steps are refused', () => {
  const source = new SuiteSource('tests: [{ name: one, steps: [{ see: A }, { see: B }] }] # Kept.\n', 'a.suite.yaml');
  const address = { test: 'one', index: 0 };
  expect(source.withStep(address, '    - click: Go, now\n      see: C\n').text).toBe(
    source.text.replace('{ see: A }', '{ click: "Go, now", see: C }'),
  );
  expect(() => source.withStep(address, '{ see: C }, { see: D }')).toThrow('Write one step');
  expect(() => source.withStep(address, 'clik: Go')).toThrow('click');
});

test('an edit is kept after lines were added above its step, and not once the step itself has changed', async () => {
  const written = 'tests:\n  - name: one\n    steps:\n      - see: A\n';
  const project = makeProject();
  const source = new SuiteSource(written, join(project.folder, 'a.suite.yaml'));
  const edits = new StepEdits();
  edits.note(source, { test: 'one', index: 0 }, 'see: B');
  project.write('a.suite.yaml', written.replace('A', 'Mine'));
  await expect(edits.keep(edits.all[0].id, new Map())).rejects.toThrow('has changed');
  project.write('a.suite.yaml', `# New.\n${written}`);
  await edits.keep(edits.all[0].id, new Map());
  expect([project.read('a.suite.yaml'), edits.all]).toEqual([`# New.\n${written.replace('A', 'B')}`, []]);
});

test('undoing every change of a draft leaves what was recorded, also in between', () => {
  const changes = fc.array(
    fc.tuple(fc.constantFrom('record', 'add', 'move', 'remove', 'discard'), fc.nat(), fc.nat(5)),
    { maxLength: 15 },
  );
  fc.assert(
    fc.property(changes, (all) => {
      const draft = new DraftTest({});
      const recorded = [];
      for (const [kind, pick, index] of all) {
        const { id } = draft.steps[pick % draft.steps.length] ?? {};
        if (kind === 'record') {
          recorded.push(draft.newId());
          draft.update({ revised: [], steps: [{ id: recorded.at(-1), step: { checks: [] } }] }, 1, {});
        } else if (kind === 'add') draft.add({ checks: [] });
        else if (kind === 'discard') draft.discard();
        else if (id && kind === 'move') draft.move(id, index);
        else if (id) draft.replace(id);
      }
      while (draft.canUndo) draft.undo();
      expect(draft.steps.map(({ id }) => id)).toEqual(recorded);
    }),
  );
});

test('a decision is undone to the byte, unless one of its files has changed since', async () => {
  const project = makeProject({ 'p/a.yaml': 'old', 'p/other.yaml': 'other' });
  const undo = await undoable([join(project.folder, 'p')], async () => {
    project.write('p/a.yaml', 'new');
    project.write('p/images/b.png', 'picture');
  });
  project.write('p/other.yaml', 'edited');
  project.write('p/a.yaml', 'by hand');
  await expect(undo()).rejects.toThrow('nothing was undone');
  expect(project.has('p/images/b.png')).toBe(true);
  project.write('p/a.yaml', 'new');
  await undo();
  expect(project.snapshot('p')).toEqual({ 'p/a.yaml': 'old', 'p/other.yaml': 'edited' });
});
