import type { RequestInit as UndiciInit, Agent } from 'undici';
import { DeskhandError } from '../../core/errors.ts';
import { isLoopback } from '../../core/names.ts';
import type { Progress } from '../../core/progress.ts';
import { ROLES, type ModelsConfig, type RoleConfig } from '../../language/models-config.ts';

const OPT_IN = 'Choose a local one, or to send screenshots there, list its name under allowedRemoteModels.';

/** Refuses a model that would take screenshots off this machine, unless the user has listed it. */
export function requireAllowedModels(config: ModelsConfig): void {
  for (const role of ROLES) if (config[role]) requireAllowed(config[role], config.allowedHosts ?? []);
}

function requireAllowed({ url, model, mayBeRemote, position }: RoleConfig, allowedHosts: readonly string[]): void {
  const listed = allowedHosts.some((host) => [url.hostname, url.host].includes(host.toLowerCase()));
  if (!listed && !isLoopback(url.hostname))
    throw new DeskhandError(
      'MODEL_FORBIDDEN',
      `${url.hostname} is not this machine. To send screenshots there, list it under allowedHosts.`,
      position,
    );
  if (/:(.*-)?cloud\s*$/i.test(model) && !mayBeRemote)
    throw new DeskhandError(
      'MODEL_FORBIDDEN',
      `${model} is a cloud model, which Ollama runs off this machine. ${OPT_IN}`,
      position,
    );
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
    const response = await undici.fetch(input as string, {
      ...(init as UndiciInit),
      headers: [...headers],
      redirect: 'manual',
      signal: progress.signal,
      dispatcher: direct,
    });
    if (response.status >= 300 && response.status < 400)
      throw new DeskhandError(
        'MODEL_FORBIDDEN',
        'The model server answered with a redirect, which is never followed. Give its final URL.',
        position,
      );
    return response;
  };
}
