import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { DeskhandError } from '../../src/core/errors.ts';
import { Progress } from '../../src/core/progress.ts';
import { judge } from '../../src/models/verifier.ts';
import { blankFrame } from '../../src/image/frame.ts';
import { serve } from '../support/http.ts';
import { modelFor, scriptedOllama } from '../support/ollama.ts';

const HELLO = { messages: [{ role: 'user', text: 'Hello' }], maxTokens: 5 };
const PASS = '{"observed":"It is.","verdict":"pass"}';
const APIS = ['ollama', 'openai'];
const hello = (role, more) => modelFor(role, more).ask(HELLO, new Progress());
const verdictOf = async (role) => {
  const question = { statement: 'It is', frame: blankFrame({ width: 320, height: 200 }), framing: 'plain' };
  return (await judge(modelFor(role), question, new Progress())).verdict;
};

describe('local means local', () => {
  test('a host off this machine must be listed, and a cloud tag is refused', () => {
    expect(() => modelFor({ url: 'http://127.0.0.1.models.invalid' })).toThrow(/allowedHosts/);
    expect(modelFor({ url: 'http://models.invalid' }, { allowedHosts: ['models.invalid'] })).toBeDefined();
    for (const model of ['qwen3-vl:235b-Cloud', 'glm:cloud'])
      expect(() => modelFor({ url: 'http://127.0.0.1', model })).toThrow(/cloud model/);
  });

  test.each(APIS)('over %s, a remote stub gets no prompt until it is listed by name', async (api) => {
    const { url, chats } = await scriptedOllama(() => 'Hi', { m: { remote_host: 'https://models.invalid' } });
    await expect(hello({ api, url }, { allowedRemoteModels: ['other'] })).rejects.toMatchObject({
      code: 'MODEL_FORBIDDEN',
    });
    expect(chats).toEqual([]);
    expect(await hello({ api, url }, { allowedRemoteModels: ['m'] })).toMatchObject({ text: 'Hi' });
  });

  test.each(APIS)('over %s, a redirect is not followed', async (api) => {
    const paths = [];
    const url = await serve(({ path }, response) => {
      paths.push(path);
      response.writeHead(307, { location: '/elsewhere' }).end();
    });
    await expect(hello({ api, url })).rejects.toMatchObject({ code: 'MODEL_FORBIDDEN' });
    expect(paths).not.toContain('/elsewhere');
  });

  test('a gateway gets its key and is told neither to store nor to think, and an error does not show the key', async () => {
    vi.stubEnv('GATEWAY_KEY', 'sesame');
    onTestFinished(() => void vi.unstubAllEnvs());
    const { url, chats } = await scriptedOllama(() => ({ status: 401, error: 'sesame is no key' }));
    await expect(hello({ api: 'openai', url, apiKeyEnv: 'GATEWAY_KEY' })).rejects.toThrow('${GATEWAY_KEY} is no key');
    expect(chats).toMatchObject([
      { store: false, chat_template_kwargs: { enable_thinking: false }, headers: { authorization: 'Bearer sesame' } },
    ]);
  });
});

test('Ollama is always asked for the same context, and never to truncate, think or unload', async () => {
  const { url, chats } = await scriptedOllama(() => PASS);
  await hello({ url });
  await verdictOf({ url });
  const fixed = {
    truncate: false,
    shift: false,
    think: false,
    keep_alive: '1h',
    options: { num_ctx: 8192, presence_penalty: 0, frequency_penalty: 0, repeat_penalty: 1 },
  };
  expect(chats).toMatchObject([fixed, fixed]);
});

test.each([
  ['ollama', { message: { content: PASS }, done: false }, 'malformed'],
  ['ollama', { message: { content: PASS }, done: true, done_reason: 'length' }, 'malformed'],
  ['ollama', { error: 'the runner has stopped' }, 'MODEL_UNAVAILABLE'],
  ['ollama', { message: { content: '', thinking: PASS }, done: true }, 'pass'],
  ['ollama', { message: { content: '', thinking: 'It may pass' }, done: true }, 'MODEL_UNSUITABLE'],
  ['ollama', { status: 400, error: 'the input length exceeds the context length' }, 'MODEL_UNSUITABLE'],
  ['openai', { choices: [{ message: { content: PASS }, finish_reason: 'length' }] }, 'malformed'],
  ['openai', { choices: [{ message: { content: `\`\`\`json\n${PASS}\n\`\`\`` }, finish_reason: 'stop' }] }, 'pass'],
  ['openai', { choices: [{ message: { content: null, reasoning_content: 'Hm' } }] }, 'MODEL_UNSUITABLE'],
  ['openai', { error: 'No model is loaded' }, 'MODEL_UNAVAILABLE'],
  ['openai', { status: 500, error: { message: 'image input is not supported' } }, 'MODEL_UNSUITABLE'],
])('over %s, the answer %j ends as %s', async (api, answer, end) => {
  const { url } = await scriptedOllama(() => answer);
  expect(await verdictOf({ api, url }).catch(({ code }) => code)).toBe(end);
});

test.each(APIS)('over %s, a model that cannot see is refused before it is asked about a screen', async (api) => {
  const { url, chats } = await scriptedOllama(() => PASS, { m: { capabilities: ['completion'] } });
  await expect(verdictOf({ api, url })).rejects.toThrow('cannot see images');
  expect(chats).toEqual([]);
});

test.each(APIS)('a call to a silent %s server ends at its deadline, or hangs up when it is cancelled', async (api) => {
  const open = new Set();
  const url = await serve((_, response) => open.add(response.on('close', () => open.delete(response))));
  await expect(hello({ api, url, timeout: '200ms' })).rejects.toMatchObject({ code: 'MODEL_UNAVAILABLE' });
  await expect.poll(() => open.size, { timeout: 20_000 }).toBe(0);

  const controller = new AbortController();
  const asking = modelFor({ api, url }).ask(HELLO, new Progress(controller.signal));
  await expect.poll(() => open.size, { timeout: 20_000 }).toBe(1);
  controller.abort(new DeskhandError('INTERRUPTED', 'Stop.'));
  await expect(asking).rejects.toMatchObject({ code: 'INTERRUPTED' });
  await expect.poll(() => open.size, { timeout: 20_000 }).toBe(0);
});

test.each(APIS)('over %s, a reply without end is cut off at the limit', async (api) => {
  let sentMb = 0;
  const url = await serve(async ({ path }, response) => {
    response.setHeader('content-type', 'application/json');
    if (!path.includes('chat')) return response.end('{"capabilities":["completion","vision"]}');
    for (; sentMb < 300 && !response.destroyed; sentMb++)
      await new Promise((resolve) => response.write(' '.repeat(2 ** 20), resolve));
    response.end();
  });
  await expect(hello({ api, url })).rejects.toThrow(/over the limit of 4 MB/);
  expect(sentMb).toBeLessThan(100);
});
