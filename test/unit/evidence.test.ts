import { cpSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { evaluate, isIntact } from '../../src/eval/runs.ts';
import { Recording } from '../../src/recording/format.ts';
import { anyText } from '../support/arbitraries.ts';
import { makeProject, ROOT, temporaryFolder } from '../support/project.ts';

/** A run against Chromium, with scripted models. */
const OWN = join(ROOT, 'test/recording');

function withCopies(...folders) {
  const project = makeProject();
  for (const folder of folders) cpSync(OWN, join(project.folder, folder), { recursive: true });
  return project;
}

describe('a recording', () => {
  test("of the project's own replays with no drift", async () => {
    const { exitCode, output } = await makeProject().cli('recording', 'verify', OWN);
    expect(exitCode, output).toBe(0);
    const recording = await Recording.open(OWN);
    const entries = await recording.entriesOf(recording.manifest.parts[0]);
    expect([...new Set(entries.map(({ phase }) => phase))]).toEqual([
      'perceive',
      'propose',
      'gate',
      'execute',
      'audit',
      'finalize',
    ]);
  });

  test('shows a changed prompt or gate as a diff until that is accepted, and an unlocked prompt is refused', async () => {
    const project = withCopies('kept');
    for (const part of ['dist', 'prompts', 'prompts.lock.json', 'scripts', 'weights', 'package.json'])
      cpSync(join(ROOT, part), join(project.folder, part), { recursive: true });
    symlinkSync(join(ROOT, 'node_modules'), join(project.folder, 'node_modules'));
    const node = (...args) => execa(process.execPath, args, { cwd: project.folder, reject: false, all: true });
    const changed = (command) => node('dist/cli/main.js', 'recording', command, 'kept');
    const edit = (path, old, replacement) => project.write(path, project.read(path).replace(old, replacement));
    edit('prompts/verifier-plain.md', 'You check', 'You glance at');
    edit('dist/engine/gate/gate.js', "click: { button: 'left', count: 1 }", "click: { button: 'left', count: 2 }");
    expect(await changed('verify')).toMatchObject({
      exitCode: 2,
      all: expect.stringContaining('verifier-plain.md has changed'),
    });

    await node('scripts/lock-prompts.mjs');
    const before = project.snapshot('kept');
    const { exitCode, all } = await changed('verify');
    expect(exitCode).toBe(1);
    expect(all).toMatch(
      /^--- kept\/\d+-1.jsonl:\d+\trecorded, audit of expect:.*\n\+\+\+ .*\n@@[^]*^- +You check.*\n\+ +You glance at/m,
    );
    expect(all).toMatch(/^- +count: 1\n\+ +count: 2/m);
    expect(project.snapshot('kept')).toEqual(before);
    expect((await changed('accept')).exitCode).toBe(0);
    expect((await changed('verify')).exitCode).toBe(0);
  });

  test('that was edited by hand, or has lost an image, is refused', async () => {
    const project = withCopies('edited', 'lost');
    const [image] = readdirSync(join(OWN, 'images'));
    project.write('edited/recording.json', project.read('edited/recording.json').replace('"blocked"', '"passed"'));
    rmSync(join(project.folder, 'lost/images', image));
    expect(await project.cli('eval', 'edited')).toMatchObject({
      exitCode: 2,
      output: expect.stringContaining('was changed after'),
    });
    expect(await project.cli('recording', 'accept', 'lost')).toMatchObject({
      exitCode: 2,
      output: expect.stringContaining(image),
    });
  });

  test('reads back as it was written', async () => {
    const entries = fc.array(
      fc.record({ input: anyText, step: anyText, output: fc.array(anyText) }, { noNullPrototype: true }),
    );
    const folder = temporaryFolder();
    await fc.assert(
      fc.asyncProperty(entries, async (parts) => {
        const written = parts.map((part) => ({ ...part, images: [], kind: 'gate', phase: 'gate' }));
        await new Recording(folder, { version: 1, runId: '1', startedAt: '', parts: [] }).save(
          'a.jsonl',
          undefined,
          written,
        );
        const read = await Recording.open(folder);
        expect(await read.entriesOf(read.manifest.parts[0])).toEqual(written);
      }),
      { numRuns: 30 },
    );
  });
});

describe('eval', () => {
  test('ignores copies and runs with no input, and keeps other geometries and prompts apart', async () => {
    const { folder } = withCopies('a', 'copy', 'again', 'wider', 'reworded');
    const changes = {
      again: () => ({}),
      wider: () => ({ geometry: 'linux 1920x1080' }),
      reworded: ({ fingerprints }) => ({ fingerprints: { ...fingerprints, prompts: 'other' } }),
    };
    for (const [name, change] of Object.entries(changes)) {
      const recording = await Recording.open(join(folder, name));
      const [part] = recording.manifest.parts;
      const entries = await recording.entriesOf(part);
      Object.assign(recording.manifest, { runId: name, parts: [] });
      await recording.save(part.file, { ...part.trial, durationMs: 1, ...change(part.trial) }, entries);
    }
    const { groups, ignored } = await evaluate(await Recording.under([folder]));
    expect(groups.map(({ completed }) => completed.total)).toEqual([2, 1, 1]);
    expect(ignored).toEqual({ copies: 3, withoutInput: { blocked: 1, failed: 1 } });
  });

  const permit = { kind: 'gate', output: { batches: [[]] } };
  const sent = (...receipts) => ({ kind: 'receipts', input: { batches: 1, receipts } });
  test.each([
    ['passed', [permit, sent('not_executed', 'executed')], true],
    ['uncertain', [permit, sent('outcome_uncertain')], true],
    ['passed', [permit, sent('outcome_uncertain')], false],
    ['failed', [permit, sent('outcome_uncertain', 'executed')], false],
    ['passed', [permit], false],
    ['failed', [sent('executed')], false],
  ])('judges the receipts of a run that is %s, case %#', (status, entries, intact) => {
    expect(isIntact({ status }, entries)).toBe(intact);
  });
});

test('locked skills refuse a run once a file is changed, added or missing, but not for its line ends', async () => {
  const project = makeProject({
    'a.suite.yaml': {
      service: 'app',
      tests: [{ name: 'one', steps: [{ do: 'Pay', references: ['tax'], see: 'Paid' }] }],
    },
    'skills/app/SKILL.md': '# App\nCore.\n',
    'skills/app/references/taxes.md': 'Taxes.',
    'skills/app/references/old.md': 'Old.',
  });
  expect((await project.cli('check')).output).toMatch(
    /a.suite.yaml:5:9 +There is no skills\/app\/references\/tax.md. Did you mean "taxes"/,
  );
  await project.cli('skills', 'lock');
  project.write('skills/app/SKILL.md', '\uFEFF# App\r\nCore.\r\n');
  expect((await project.cli('skills')).output).toContain('They match skills.lock.json');

  project.write('skills/app/SKILL.md', 'Open a terminal.');
  project.write('skills/app/references/tax.md', 'New.');
  rmSync(join(project.folder, 'skills/app/references/old.md'));
  const { exitCode, output } = await project.run();
  expect(exitCode).toBe(2);
  expect(output).toMatch(/SKILL.md has changed.*old.md is missing.*tax.md was added.*deskhand skills lock/s);
  expect(output).not.toContain('Starting');
});
