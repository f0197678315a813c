import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { Progress } from '../../src/core/progress.ts';
import { Secrets } from '../../src/core/secrets.ts';
import { Schedule } from '../../src/models/memory/schedule.ts';
import { createModels } from '../../src/models/model.ts';
import { summarise } from '../../src/models/reasoner.ts';
import { judge } from '../../src/models/verifier.ts';
import { crop } from '../../src/image/frame.ts';
import { loadImage } from '../../src/image/image-file.ts';
import { serve } from '../support/http.ts';
import { configOf, modelFor } from '../support/ollama.ts';
import { makeProject, ROOT, temporaryFolder } from '../support/project.ts';
import { CACHE, startLlamaServer, startOllama, TEXT, VISION } from './servers.ts';

const frame = crop(await loadImage(join(ROOT, 'presets/trial.png')), { x: 1040, y: 90, width: 224, height: 90 });
const QUESTION = { statement: 'There is a button', frame, framing: 'plain' };
const LOG = { goal: 'Save', variables: {}, steps: [{ text: 'click: Save', thought: '' }] };

async function started(starting) {
  const server = await starting;
  onTestFinished(async () => void (await server.stop()));
  return server;
}

test.each([
  ['as Deskhand asks', {}, 2],
  ['with keep_alive: 0', { keep_alive: 0 }, 21],
])('20 verifications and a write-back %s cost Ollama as many loads as its log shows', async (_, override, loads) => {
  const ollama = await started(startOllama());
  const url = await serve(async ({ path, body }, response) => {
    const sent = body && {
      method: 'POST',
      body: JSON.stringify(path === '/api/chat' ? { ...body, ...override } : body),
    };
    const answer = await fetch(ollama.url + path, sent);
    response.writeHead(answer.status, { 'content-type': 'application/json' }).end(await answer.text());
  });
  // Room for one of the two.
  const roles = { verifier: { api: 'ollama', url, model: VISION }, reasoner: { api: 'ollama', url, model: TEXT } };
  const config = configOf({ ...roles, memoryGb: 5.2 });
  const schedule = new Schedule(config, async () => 0);
  const { verifier, reasoner } = createModels(config, new Secrets([], {}), schedule);
  for (let asked = 0; asked < 20; asked++) await judge(verifier, QUESTION, new Progress());
  await summarise(reasoner, LOG, new Progress());
  expect(ollama.log.match(/load_tensors: loading model tensors/g)).toHaveLength(loads);
  if (loads === 2) expect(schedule.loads.map(({ unloaded }) => unloaded)).toEqual([[], [VISION]]);
});

test.each([
  ['Ollama', 'ollama', () => startOllama()],
  ['Ollama', 'openai', () => startOllama()],
  ['llama-server', 'openai', () => startLlamaServer(TEXT)],
])('%s over the %s API answers, and neither cuts a prompt nor drops an image in silence', async (_, api, start) => {
  const model = modelFor({ api, url: (await started(start())).url, model: TEXT, timeout: '15m' });
  const ask = (text) => model.ask({ messages: [{ role: 'user', text }], maxTokens: 8 }, new Progress());
  expect(await ask('Say hello.')).toMatchObject({
    text: expect.stringMatching(/\w/),
    tokens: { output: expect.any(Number) },
  });
  await expect(ask('word '.repeat(9000))).rejects.toThrow('does not fit the context');
  await expect(judge(model, QUESTION, new Progress())).rejects.toThrow('cannot see images');
});

test('llama-server gives a verdict on an image, under the schema', async () => {
  const { url } = await started(startLlamaServer(VISION));
  const { verdict } = await judge(modelFor({ api: 'openai', url, model: VISION }), QUESTION, new Progress());
  expect(['pass', 'fail', 'unsure']).toContain(verdict);
});

/** A registry on loopback with one model. Ollama pulls over TLS only. */
async function startRegistry(folder) {
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => join(folder, name));
  await execa`openssl req -x509 -newkey rsa:2048 -nodes -keyout ${key} -out ${cert} -subj /CN=test -addext subjectAltName=IP:127.0.0.1`;
  const blobs = new Map();
  const layer = (mediaType, data) => {
    const digest = `sha256:${createHash('sha256').update(data).digest('hex')}`;
    blobs.set(digest, data);
    return { mediaType, digest, size: data.length };
  };
  const manifest = {
    schemaVersion: 2,
    config: layer('application/vnd.docker.container.image.v1+json', Buffer.from('{"model_format":"gguf"}')),
    layers: [layer('application/vnd.ollama.image.model', readFileSync(join(CACHE, 'text.gguf')))],
  };
  const server = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, ({ url, headers }, response) => {
    if (url.endsWith('/small/manifests/latest')) return response.end(JSON.stringify(manifest));
    const blob = blobs.get(url.split('/').at(-1));
    if (!blob) return response.writeHead(404).end();
    const [from = 0, to = blob.length - 1] = headers.range?.match(/\d+/g).map(Number) ?? [];
    response.writeHead(200, { 'content-length': to - from + 1, location: `https://${headers.host}${url}` });
    response.end(blob.subarray(from, to + 1));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { host: `127.0.0.1:${server.address().port}`, cert };
}

test('"models pull" has an empty Ollama download a model, and names one that does not exist', async () => {
  const folder = temporaryFolder();
  const { host, cert } = await startRegistry(folder);
  const { url } = await started(startOllama({ OLLAMA_MODELS: join(folder, 'models'), SSL_CERT_FILE: cert }));
  const projectWith = (name) =>
    makeProject({ 'models.config.yaml': { reasoner: { api: 'ollama', url, model: `${host}/test/${name}` } } });
  const project = projectWith('small');
  expect((await project.cli('models', 'status')).exitCode).toBe(3);
  expect(await project.cli('models', 'pull')).toMatchObject({
    exitCode: 0,
    output: expect.stringContaining('downloading 100%'),
  });
  expect((await project.cli('models', 'status')).exitCode).toBe(0);
  expect(await projectWith('other').cli('models', 'pull')).toMatchObject({
    exitCode: 3,
    output: expect.stringContaining('could not pull'),
  });
});
