import { DeskhandError } from '../../core/errors.ts';
import { isLoopback } from '../../core/names.ts';
import type { Progress } from '../../core/progress.ts';
import { ROLES, type ModelsConfig, type RoleConfig } from '../../language/models-config.ts';

/** Refuses a model that would take screenshots off this machine, unless its host is listed. */
export function requireAllowedModels(config: ModelsConfig): void {
  for (const role of ROLES) if (config[role]) requireAllowed(config[role], config.allowedHosts ?? []);
}

function requireAllowed({ url, model, position }: RoleConfig, allowedHosts: readonly string[]): void {
  const listed = allowedHosts.some((host) => [url.hostname, url.host].includes(host.toLowerCase()));
  if (!listed && !isLoopback(url.hostname))
    throw new DeskhandError(
      'MODEL_FORBIDDEN',
      `${url.hostname} is not this machine. To send screenshots there, list it under allowedHosts.`,
      position,
    );
  if (/:(.*-)?cloud$/i.test(model))
    throw new DeskhandError(
      'MODEL_FORBIDDEN',
      `${model} is a cloud model, which Ollama runs off this machine. Choose a local one.`,
      position,
    );
}

/** A `fetch` that can be cancelled, carries the role's key and follows no redirect. */
export function guardedFetch({ apiKeyEnv, position }: RoleConfig, progress: Progress): typeof fetch {
  const key = apiKeyEnv && process.env[apiKeyEnv];
  if (apiKeyEnv && !key)
    throw new DeskhandError('BAD_OPTION', `${apiKeyEnv} is not set. Export it, or remove apiKeyEnv.`, position);
  return async (input, init) => {
    const headers = new Headers(init?.headers);
    if (key) headers.set('authorization', `Bearer ${key}`);
    const response = await fetch(input, { ...init, headers, redirect: 'manual', signal: progress.signal });
    if (response.status >= 300 && response.status < 400)
      throw new DeskhandError(
        'MODEL_FORBIDDEN',
        'The model server answered with a redirect, which is never followed. Give its final URL.',
        position,
      );
    return response;
  };
}
