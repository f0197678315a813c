import type { RequestInit as UndiciInit, Agent } from 'undici';
import { DeskhandError } from '../../core/errors.ts';
import { isLoopback, MB } from '../../core/names.ts';
import type { Progress } from '../../core/progress.ts';
import { ROLES, type ModelsConfig, type RoleConfig } from '../../language/models-config.ts';

const MAX_REPLY_MB = 4; // The longest answer that a model is asked for has a few kilobytes.
const OPT_IN = 'Choose a local one, or to send screenshots there, list its name under allowedRemoteModels.';

/** Refuses a model that would take screenshots off this machine, unless the user has listed it. */
export function requireAllowedModels(config: ModelsConfig): void {
  for (const role of ROLES) if (config[role]) requireAllowed(config[role], config.allowedHosts ?? []);
}

function requireAllowed({ url, model, mayBeRemote, position }: RoleConfig, allowedHosts: readonly string[]): void {
  const listed = allowedHosts.some((host) => [url.hostname, url.host].includes(host.toLowerCase()));
  const remote = `${url.hostname} is not this machine. To send screenshots there, list it under allowedHosts.`;
  if (!listed && !isLoopback(url.hostname)) throw new DeskhandError('MODEL_FORBIDDEN', remote, position);
  const cloud = `${model} is a cloud model, which Ollama runs off this machine. ${OPT_IN}`;
  if (/:(.*-)?cloud\s*$/i.test(model) && !mayBeRemote) throw new DeskhandError('MODEL_FORBIDDEN', cloud, position);
}

/** In Ollama, any name can stand for a model elsewhere. `entry` is what the server says of the name. */
export function refuseStub({ model, mayBeRemote, position }: RoleConfig, entry: object | undefined): void {
  if (isStub(entry) && !mayBeRemote)
    throw new DeskhandError('MODEL_FORBIDDEN', `${model} is a stub for a remote model. ${OPT_IN}`, position);
}

const isStub = (entry: object | undefined): boolean => !!entry && 'remote_host' in entry && !!entry.remote_host;

let direct: Agent | undefined;

/** A `fetch` that can be cancelled, carries the role's key, and goes through no redirect or proxy. */
export function guardedFetch({ apiKeyEnv, position }: RoleConfig, progress: Progress): typeof fetch {
  const key = apiKeyEnv && process.env[apiKeyEnv];
  if (apiKeyEnv && !key)
    throw new DeskhandError('BAD_OPTION', `${apiKeyEnv} is not set. Export it, or remove apiKeyEnv.`, position);
  return async (input, init) => {
    const undici = await import('undici');
    // Node's own fetch gives up after five minutes, whatever the role's timeout.
    direct ??= new undici.Agent({ headersTimeout: 0, bodyTimeout: 0 });
    const headers = new Headers(init?.headers);
    if (key) headers.set('authorization', `Bearer ${key}`);
    const options = { headers: [...headers], redirect: 'manual' as const, signal: progress.signal, dispatcher: direct };
    const response = await undici.fetch(input as string, { ...(init as UndiciInit), ...options });
    const problem = 'The model server answered with a redirect, which is never followed. Give its final URL.';
    if (Math.floor(response.status / 100) === 3) throw new DeskhandError('MODEL_FORBIDDEN', problem, position);
    const body = response.body?.pipeThrough(sizeLimit(response.ok && response.url.endsWith('/api/pull')));
    return new Response(body, { status: response.status, headers: [...response.headers] });
  };
}

/** It counts bytes after they are decompressed. A download reports for hours, so there the limit is for each line. */
function sizeLimit(perLine: boolean): TransformStream<Uint8Array, Uint8Array> {
  let bytes = 0;
  return new TransformStream({
    transform(chunk, stream) {
      bytes = perLine && chunk.includes(10) ? 0 : bytes + chunk.length;
      const problem = `The model server's reply is over the limit of ${MAX_REPLY_MB} MB. Check that "url" is a model server.`;
      if (bytes > MAX_REPLY_MB * MB) throw new DeskhandError('MODEL_UNAVAILABLE', problem);
      stream.enqueue(chunk);
    },
  });
}
