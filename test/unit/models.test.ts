import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Progress } from '../../src/core/progress.ts';
import { Secrets } from '../../src/core/secrets.ts';
import { parseModelsConfig } from '../../src/language/models-config.ts';
import { parseUiTarsReply } from '../../src/models/dialects/ui-tars-reply.ts';
import { createModels } from '../../src/models/model.ts';
import { pointAt } from '../../src/models/navigator.ts';
import { blankFrame } from '../../src/vision/frame.ts';
import { serve } from '../support/http.ts';

const modelFor = (role, more = {}) =>
  createModels(
    parseModelsConfig(
      JSON.stringify({ navigator: { api: 'ollama', model: 'm', ...role }, ...more }),
      'models.config.yaml',
    ),
    new Secrets([], {}),
  ).navigator;
const HELLO = { messages: [{ role: 'user', text: 'Hello' }], maxTokens: 5 };

describe('a UI-TARS reply', () => {
  test.each([
    "Thought: Go.\nAction: click(start_box='(412,236)')",
    "Action: click(start_box='<|box_start|>(412, 236)<|box_end|>')[EOS]",
    "Reflection: Hm.\nAction_Summary: Go.\nAction：click(start_box='[400, 220, 424, 252]')",
    "click(point='<point>412 236</point>')",
    "Action: left_single(start_box='<bbox>400 220 424 252</bbox>'",
    "1. First, look.\nclick(point='<point>412 236</point>",
  ])('%j is a click', (reply) => {
    expect(parseUiTarsReply(reply).moves).toEqual([{ kind: 'click', at: { across: 412, down: 236 } }]);
  });

  test.each([
    'I am done.',
    "Action: click(start_box='')",
    "Action: click(start_box='(x1,y1)')",
    "Action: shell(command='ls')",
    "Action: hotkey(key='hyper q')",
  ])('%j is unusable', (reply) => {
    expect(parseUiTarsReply(reply)).toBeTypeOf('string');
  });

  test('types any text unchanged', () => {
    const texts = fc
      .array(fc.constantFrom("'", '"', '\\', '\n', 'Action: ', "point='(1,2)'", ')', ', ', 'a', '\n\n'), {
        minLength: 1,
      })
      .map((parts) => parts.join(''));
    fc.assert(
      fc.property(texts, (text) => {
        const escaped = text.replace(/['\\]/g, '\\$&').replaceAll('\n', '\\n');
        expect(parseUiTarsReply(`Thought: Type.\nAction: type(content='${escaped}')`).moves).toEqual([
          { kind: 'type', text },
        ]);
      }),
    );
  });
});

test.each([
  [1024, 768],
  [1280, 800],
  [1920, 1080],
  [2880, 1800],
])('at %ix%i no server resizes the image again, and a click lands within 2 px', async (width, height) => {
  const wanted = { x: Math.round(0.9 * width), y: Math.round(0.9 * height) };
  let size;
  const url = await serve(({ body }, response) => {
    const png = Buffer.from(body.messages?.[0].images[0] ?? '', 'base64');
    size = body.messages && [png.readUInt32BE(16), png.readUInt32BE(20)];
    response.end(
      JSON.stringify({
        done: true,
        message: { content: `click(start_box='(${size?.map((side) => Math.round(0.9 * side))})')` },
      }),
    );
  });
  const point = await pointAt(modelFor({ url }), 'it', blankFrame({ width, height }), new Progress());
  expect(Math.max(Math.abs(point.x - wanted.x), Math.abs(point.y - wanted.y))).toBeLessThanOrEqual(2);
  expect([size[0] % 28, size[1] % 28, size[0] * size[1] >= 802_816, size[0] * size[1] <= 1_003_520]).toEqual([
    0,
    0,
    true,
    true,
  ]);
});

describe('local means local', () => {
  test('a host off this machine must be listed, and a cloud tag is refused', () => {
    expect(() => modelFor({ url: 'http://127.0.0.1.models.invalid' })).toThrow(/allowedHosts/);
    expect(modelFor({ url: 'http://models.invalid' }, { allowedHosts: ['models.invalid'] })).toBeDefined();
    expect(() => modelFor({ url: 'http://127.0.0.1', model: 'qwen3-vl:235b-Cloud' })).toThrow(/cloud model/);
  });

  test('a remote stub gets no prompt, and a redirect is not followed', async () => {
    const paths = [];
    const url = await serve(({ path }, response) => {
      paths.push(path);
      if (path === '/api/show') response.end('{"remote_host":"https://models.invalid"}');
      else response.writeHead(307, { location: '/elsewhere' }).end();
    });
    for (const api of ['ollama', 'openai'])
      await expect(modelFor({ api, url }).ask(HELLO, new Progress())).rejects.toMatchObject({
        code: 'MODEL_FORBIDDEN',
      });
    expect(paths).toEqual(['/api/show', '/v1/chat/completions']);
  });
});

test('a model that cannot see is refused before it is asked about a screen', async () => {
  const url = await serve((_, response) => response.end('{"capabilities":["completion"]}'));
  await expect(
    pointAt(modelFor({ url }), 'it', blankFrame({ width: 1280, height: 800 }), new Progress()),
  ).rejects.toThrow('cannot see images');
});

test.each(['ollama', 'openai'])('a call to a silent %s server ends at its deadline', async (api) => {
  const url = await serve(() => undefined);
  await expect(modelFor({ api, url, timeout: '200ms' }).ask(HELLO, new Progress())).rejects.toMatchObject({
    code: 'MODEL_UNAVAILABLE',
  });
});
