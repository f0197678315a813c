import { createHash, randomBytes } from 'node:crypto';
import { cpSync, readdirSync, readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Progress } from '../../src/core/progress.ts';
import { download } from '../../src/models/download.ts';
import { decode } from '../../src/reader/ctc.ts';
import { serve } from '../support/http.ts';
import { ppOcrFolder } from '../support/pp-ocr.ts';
import { makeProject, temporaryFolder } from '../support/project.ts';
import { listen } from '../support/rfb-server.ts';

test('each reading has the probability of all the paths that spell it', () => {
  const row = fc.array(fc.integer({ min: 1, max: 20 }), { minLength: 3, maxLength: 3 });
  fc.assert(
    fc.property(fc.array(row, { minLength: 1, maxLength: 3 }), (weights) => {
      const rows = weights.map((each) => each.map((weight) => weight / each.reduce((a, b) => a + b)));
      const paths = rows.reduce(
        (all, each) => all.flatMap(([path, p]) => each.map((q, index) => [path + index, p * q])),
        [['', 1]],
      );
      const spelling = (path) => path.replace(/(.)\1+/g, '$1').replaceAll('0', '');
      for (const { characters, probability } of decode(Float32Array.from(rows.flat()), 3)) {
        const own = paths.filter(([path]) => spelling(path) === characters.map(({ index }) => index).join(''));
        expect(probability).toBeCloseTo(own.reduce((sum, [, p]) => sum + p, 0));
      }
    }),
  );
});

describe('a download', () => {
  const bytes = randomBytes(300_000);
  const pin = { bytes: bytes.length, sha256: createHash('sha256').update(bytes).digest('hex') };

  test.each([true, false])(
    'that breaks off is carried on, if the hub takes ranges (%s) or not',
    async (takesRanges) => {
      const [folder, ranges] = [temporaryFolder(), []];
      let breakOff;
      const url = await serve(({ headers }, response) => {
        const from = takesRanges ? Number(/\d+/.exec(headers.range ?? '0')[0]) : 0;
        response.writeHead(from > 0 ? 206 : 200, { 'content-length': bytes.length - from });
        if (ranges.push(headers.range) > 1) return response.end(bytes.subarray(from));
        response.write(bytes.subarray(0, 100_000));
        breakOff = () => response.destroy();
      });
      const get = (show) => download({ ...pin, url }, join(folder, 'model'), new Progress(), show);
      await expect(get((done) => done === 100_000 && breakOff())).rejects.toThrow(
        /Cannot download .* Pull again to carry on/,
      );
      expect(readdirSync(folder)).toEqual(['model.partial']);
      await get(() => undefined);
      await get(() => undefined);
      expect([ranges, readdirSync(folder)]).toEqual([[undefined, 'bytes=100000-'], ['model']]);
      expect(readFileSync(join(folder, 'model')).equals(bytes)).toBe(true);
    },
  );

  test('of other bytes than the pinned ones is deleted, and pulling the reader writes no other model', async () => {
    const paths = [];
    const HF_ENDPOINT = await serve(({ path }, response) => (paths.push(path), response.end(Buffer.alloc(22_000_000))));
    const project = makeProject({ 'models.config.yaml': 'reader: { engine: pp-ocr }\n' }, { HF_ENDPOINT });
    const { exitCode, output } = await project.cli('models', 'pull');
    expect([exitCode, output]).toEqual([
      3,
      expect.stringMatching(/downloading 15% of 20 MB \[### +\].*is not the file that Deskhand pins/s),
    ]);
    expect(paths).toEqual([
      expect.stringMatching(/^\/PaddlePaddle\/PP-OCRv6_small_rec_onnx\/resolve\/b8f8\w{36}\/inference.onnx$/),
    ]);
    expect(project.read('models.config.yaml')).toBe('reader: { engine: pp-ocr }\n');
    expect((await project.cli('models', 'status')).output).toMatch(
      /fail +models, reader:.*has no rec\/inference.onnx.*models pull/s,
    );
  });
});

describe('before a desktop is touched', () => {
  async function runWith(change, steps = [{ see: 'Done' }], reader = { engine: 'pp-ocr', dir: 'ocr' }) {
    let connections = 0;
    const { port } = await listen((socket) => (connections++, socket.destroy()));
    const project = makeProject({
      'a.suite.yaml': { vars: { name: '山田' }, tests: [{ name: 'one', steps }] },
      'models.config.yaml': reader ? { reader } : {},
    });
    if (reader) cpSync(await ppOcrFolder(), join(project.folder, 'ocr'), { recursive: true });
    change(project, (file) => join(project.folder, 'ocr', file));
    return { ...(await project.cli('run', '--vnc', `vnc://127.0.0.1:${port}`)), connections, project };
  }
  const reversed = (project) => ({
    PostProcess: { character_dict: project.yaml('ocr/rec/inference.yml').PostProcess.character_dict.reverse() },
  });

  test.each([
    [
      'a missing folder',
      (project) => project.write('models.config.yaml', { reader: { engine: 'pp-ocr', dir: 'other' } }),
      /other is not there/,
    ],
    [
      'a file that is cut short',
      (_, path) => truncateSync(path('rec/inference.onnx'), 5000),
      /cannot be used. rec\/inference.onnx/,
    ],
    [
      'the wrong model',
      (_, path) => cpSync('weights/lines.onnx', path('rec/inference.onnx')),
      /cannot be used. rec\/inference.onnx/,
    ],
    [
      'too few characters',
      (project) => project.write('ocr/rec/inference.yml', { PostProcess: { character_dict: ['a'] } }),
      /knows 18708 characters, and .* lists 1\./,
    ],
    [
      'other characters',
      (project) => project.write('ocr/rec/inference.yml', reversed(project)),
      /reads "Total 42.5" as/,
    ],
  ])('%s is refused', async (_, change, message) => {
    const run = await runWith(change);
    expect(run).toMatchObject({ exitCode: 2, connections: 0, output: expect.stringMatching(message) });
    expect(run.output).toMatch(/^models.config.yaml:2:3/m);
  });

  test('a script that the reader in use cannot read is refused, and no other', async () => {
    const steps = [
      { type: '${name}', notSee: 'שגיאה', see: 'Ошибка' },
      { click: { text: 'Edit', row: '${name}' }, expect: 'It says "完了"' },
    ];
    const [builtIn, neural] = [await runWith(() => undefined, steps, null), await runWith(() => undefined, steps)];
    expect(builtIn).toMatchObject({ exitCode: 2, connections: 0 });
    expect(builtIn.output).toMatch(/"ש" of "שגיאה".*"expect".*"山" of "山田".*reader: \{ engine: pp-ocr \}/s);
    expect((await builtIn.project.cli('check')).output).toContain('2 problems');
    expect(neural).toMatchObject({
      exitCode: 2,
      connections: 0,
      output: expect.stringMatching(/"ש" of "שגיאה".*"expect"/),
    });
    expect(neural.output).not.toContain('山');
  });

  test('a sound folder is taken, and reported', async () => {
    const { connections, project } = await runWith(() => undefined, [{ see: '${name}' }]);
    expect(connections).toBe(1);
    expect((await project.cli('models', 'status')).output).toMatch(
      /ok +models, reader: pp-ocr in ocr, 18708 characters/,
    );
  });
});
