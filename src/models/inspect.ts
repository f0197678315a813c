import { z } from 'zod';
import { DeskhandError, messageOf } from '../core/errors.ts';
import type { Progress } from '../core/progress.ts';
import type { RoleConfig } from '../language/models-config.ts';
import { guardedFetch } from './servers/local-only.ts';
import { ollamaClient, showLocal } from './servers/ollama.ts';
import { baseUrlOf } from './servers/openai.ts';

export interface Inspection {
  present: boolean;
  /** What the server does have. */
  others: string[];
  bytes?: number;
  capabilities?: string[];
}

const listing = z.object({ data: z.array(z.object({ id: z.string() })) });

/** Asks a server about a model, without loading it. */
export function inspectModel(config: RoleConfig, progress: Progress): Promise<Inspection> {
  const remedy = config.api === 'ollama' ? 'Start it with: ollama serve' : 'Start it, or check "url".';
  const down = (cause: string): DeskhandError =>
    new DeskhandError('MODEL_UNAVAILABLE', `No model server answers at ${config.url.origin} (${cause}). ${remedy}`);
  return progress.within(
    10_000,
    () => down('it is silent'),
    (limited) =>
      (config.api === 'ollama' ? inspectOllama : inspectOpenAi)(config, limited).catch((error: unknown) => {
        limited.signal.throwIfAborted();
        throw error instanceof DeskhandError
          ? error
          : down(messageOf(error instanceof Error && error.cause ? error.cause : error));
      }),
  );
}

async function inspectOllama(config: RoleConfig, progress: Progress): Promise<Inspection> {
  const client = await ollamaClient(config, progress);
  const { models } = await client.list();
  const listed = models.find(({ name }) =>
    [config.model, `${config.model}:latest`].some((each) => each.toLowerCase() === name.toLowerCase()),
  );
  const details = listed && (await showLocal(client, config));
  return {
    present: !!listed,
    others: models.map(({ name }) => name),
    bytes: listed?.size,
    capabilities: details?.capabilities,
  };
}

async function inspectOpenAi(config: RoleConfig, progress: Progress): Promise<Inspection> {
  const response = await guardedFetch(config, progress)(`${baseUrlOf(config)}/models`);
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  const others = listing.parse(await response.json()).data.map(({ id }) => id);
  return { present: others.includes(config.model), others };
}
