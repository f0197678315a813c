import { z } from 'zod';
import { DeskhandError, messageOf } from '../core/errors.ts';
import type { Expiry, Progress } from '../core/progress.ts';
import type { RoleConfig } from '../language/models-config.ts';
import { guardedFetch } from './servers/local-only.ts';
import { entryFor, ollamaClient, showLocal } from './servers/ollama.ts';
import { baseUrlOf, ollamaBehind } from './servers/openai.ts';

export interface Inspection {
  isOllama: boolean;
  present: boolean;
  /** What the server does have. */
  others: string[];
  /** Of its weights. */
  bytes?: number;
  /** The memory that it takes, while Ollama has it loaded. */
  loadedBytes?: number;
  capabilities?: string[];
}

/** Only llama-server tells a size. */
const entry = z.object({ id: z.string(), meta: z.object({ size: z.number() }).nullish().catch(undefined) });
const listing = z.object({ data: z.array(entry) });

const SILENCE_MS = 10_000; // These questions load no model.
const REMEDIES = {
  ollama: 'Install Ollama, and open its app or run: ollama serve',
  openai: 'Start it, or check "url".',
};

/** Asks a server about a model, without loading it. */
export function inspectModel(config: RoleConfig, progress: Progress): Promise<Inspection> {
  const down = (cause: string): Expiry => [
    'MODEL_UNAVAILABLE',
    `No model server answers at ${config.url.origin} (${cause}). ${REMEDIES[config.api]}`,
  ];
  return progress.within(SILENCE_MS, down('it is silent'), (limited) =>
    (config.api === 'ollama' ? inspectOllama : inspectOpenAi)(config, limited).catch((error: Error) => {
      limited.signal.throwIfAborted();
      throw error instanceof DeskhandError ? error : new DeskhandError(...down(messageOf(error.cause ?? error)));
    }),
  );
}

async function inspectOllama(config: RoleConfig, progress: Progress): Promise<Inspection> {
  const client = await ollamaClient(config, progress);
  const { models } = await client.list();
  const listed = entryFor(config.model, models);
  const details = await showLocal(client, config);
  const loaded = await client.ps().catch(() => undefined);
  return {
    isOllama: true,
    // A cloud model needs no pull, and so is not listed.
    present: !!listed || (config.mayBeRemote && !!details),
    others: models.map(({ name }) => name),
    bytes: listed?.size,
    loadedBytes: entryFor(config.model, loaded?.models ?? [])?.size,
    capabilities: details?.capabilities,
  };
}

async function inspectOpenAi(config: RoleConfig, progress: Progress): Promise<Inspection> {
  if (await ollamaBehind(config, progress)) return inspectOllama(config, progress);
  const response = await guardedFetch(config, progress)(`${baseUrlOf(config)}/models`);
  if (!response.ok) throw new Error(response.status === 503 ? 'it is still loading' : `HTTP ${response.status}`);
  const { data } = listing.parse(await response.json());
  const listed = data.find(({ id }) => id === config.model);
  // llama-server answers to any name with its one model.
  const bytes = (listed ?? (data.length === 1 ? data[0] : undefined))?.meta?.size;
  return { isOllama: false, present: !!listed, others: data.map(({ id }) => id), bytes };
}
