import { DeskhandError, messageOf } from '../core/errors.ts';
import { formatDuration, type Expiry, type Progress } from '../core/progress.ts';
import type { RoleConfig } from '../language/models-config.ts';
import { ollamaClient, showLocal } from './servers/ollama.ts';

export interface PullProgress {
  status: string;
  /** Over all the layers that are known so far. */
  completed: number;
  total: number;
}

const SILENCE_MS = 600_000; // Checking the digest of a large file is silent for minutes.

/** Has Ollama download a model. It takes up an interrupted download where that stopped. */
export async function pullModel(
  config: RoleConfig,
  progress: Progress,
  show: (state: PullProgress) => void,
): Promise<void> {
  const remedy = 'Check the name and the network, then pull again.';
  const failure = (cause: string): Expiry => [
    'MODEL_UNAVAILABLE',
    `Ollama could not pull ${config.model}: ${cause}. ${remedy}`,
  ];
  const silent = failure(`it was silent for ${formatDuration(SILENCE_MS)}`);
  const patiently = <T>(work: Promise<T>): Promise<T> => progress.within(SILENCE_MS, silent, (each) => each.race(work));
  const client = await ollamaClient(config, progress);
  const layers = new Map<string, { completed: number; total: number }>();
  const sum = (key: 'completed' | 'total'): number => [...layers.values()].reduce((all, layer) => all + layer[key], 0);
  try {
    const lines = (await patiently(client.pull({ model: config.model, stream: true })))[Symbol.asyncIterator]();
    for (let line; !(line = await patiently(lines.next())).done;) {
      const { status, digest, total = 0, completed = 0 } = line.value;
      if (digest) layers.set(digest, { completed, total });
      show({ status: digest ? 'downloading' : status, completed: sum('completed'), total: sum('total') });
    }
  } catch (error) {
    client.abort();
    throw error instanceof DeskhandError ? error : new DeskhandError(...failure(messageOf(error)));
  }
  await showLocal(client, config);
}
