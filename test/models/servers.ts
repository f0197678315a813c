import { writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { execa } from 'execa';
import { freePort } from '../../src/vm/host.ts';

export const CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'deskhand-test-models');
export const [VISION, TEXT] = ['smolvlm-500m', 'smollm2-135m'];

const PATH = [process.env.PATH, ...['ollama', 'llama-server'].map((name) => join(CACHE, name, 'bin'))].join(':');
const MODELFILES = {
  [VISION]: `FROM vision.gguf
FROM projector.gguf
TEMPLATE """<|im_start|>{{ range .Messages }}{{ if eq .Role "system" }}System{{ else if eq .Role "user" }}User{{ else }}Assistant{{ end }}: {{ .Content }}<end_of_utterance>
{{ end }}Assistant:"""`,
  [TEXT]: `FROM text.gguf
TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""`,
};

async function start(program, args, env, url, probe) {
  const child = execa(program, args, { env: { PATH, ...env }, cwd: CACHE, reject: false, all: true, buffer: false });
  const server = { url, log: '', stop: () => child.kill() && child };
  child.all.on('data', (chunk) => (server.log += chunk));
  while (!(await fetch(url + probe).catch(() => undefined))?.ok) {
    if (child.exitCode !== null) throw new Error(`${program} has ended:\n${server.log}`);
    await setTimeout(200);
  }
  return server;
}

/** With the settings of the presets. Unless it is given a store of its own, it has both models. */
export async function startOllama(env = {}) {
  const host = `127.0.0.1:${await freePort()}`;
  const all = {
    HOME: CACHE,
    OLLAMA_HOST: host,
    OLLAMA_MAX_LOADED_MODELS: '2',
    OLLAMA_NUM_PARALLEL: '1',
    OLLAMA_FLASH_ATTENTION: '1',
    OLLAMA_KV_CACHE_TYPE: 'q8_0',
    OLLAMA_NO_CLOUD: '1',
    ...env,
  };
  const server = await start('ollama', ['serve'], all, `http://${host}`, '/api/version');
  const { models } = await (await fetch(`${server.url}/api/tags`)).json();
  for (const [name, modelfile] of env.OLLAMA_MODELS ? [] : Object.entries(MODELFILES)) {
    if (models.some((model) => model.name === `${name}:latest`)) continue;
    writeFileSync(join(CACHE, 'Modelfile'), modelfile);
    await execa('ollama', ['create', name], { env: { PATH, ...all }, cwd: CACHE });
  }
  return server;
}

export async function startLlamaServer(model, ...flags) {
  const port = await freePort();
  const files = model === VISION ? ['-m', 'vision.gguf', '--mmproj', 'projector.gguf'] : ['-m', 'text.gguf'];
  const args = [...files, '--alias', model, '--host', '127.0.0.1', '--port', `${port}`, '-c', '8192', '-np', '1'];
  return start('llama-server', [...args, ...flags], {}, `http://127.0.0.1:${port}`, '/health');
}
