import { Secrets } from '../../src/core/secrets.ts';
import { parseModelsConfig } from '../../src/language/models-config.ts';
import { createModels } from '../../src/models/model.ts';
import { serve } from './http.ts';

export const configOf = (roles) => parseModelsConfig(JSON.stringify(roles), 'models.config.yaml');
export const modelFor = (role, more = {}) =>
  createModels(configOf({ navigator: { api: 'ollama', model: 'm', ...role }, ...more }), new Secrets([], {})).navigator;
export const sizeOfPng = (png) => [png.readUInt32BE(16), png.readUInt32BE(20)];

/**
 * A scripted Ollama. `models` gives what it says of each name. `answer` gets a chat request, and returns the reply's
 * text or its whole body. It loads a model when that is asked, and unloads one only when it is told to.
 */
export async function scriptedOllama(answer, models = { m: {} }) {
  const ollama = { url: '', chats: [], loaded: new Set(), history: [], models };
  const entry = (name) => ({ name, digest: 'd', size: 2 ** 30, ...models[name] });
  ollama.url = await serve(async ({ path, body, headers }, response) => {
    const send = (value, status = 200) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
    if (path === '/api/tags') return send({ models: Object.keys(models).map(entry) });
    if (path === '/api/ps') return send({ models: [...ollama.loaded].map(entry) });
    if (path === '/api/pull') {
      models[body.name] = {};
      const layer = (completed) => ({ status: 'pulling', digest: 'd', total: 2 ** 31, completed });
      const lines = [{ status: 'pulling manifest' }, layer(), layer(2 ** 30), layer(2 ** 31), { status: 'success' }];
      return response.end(lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
    }
    if (!models[body.model]) return send({ error: 'model not found' }, 404);
    if (path === '/api/show') return send({ capabilities: ['completion', 'vision'], ...models[body.model] });
    if (body.keep_alive === 0) {
      ollama.loaded.delete(body.model);
      ollama.history.push(`unload ${body.model}`);
      return send({ done: true, done_reason: 'unload' });
    }
    if (!ollama.loaded.has(body.model)) ollama.history.push(`load ${body.model}`);
    ollama.loaded.add(body.model);
    ollama.chats.push({ ...body, headers });
    const reply = await answer(body);
    if (typeof reply !== 'string') return send(reply, reply.status);
    const message = { role: 'assistant', content: reply };
    send(path === '/api/chat' ? { message, done: true } : { choices: [{ message, finish_reason: 'stop' }] });
  });
  return ollama;
}
