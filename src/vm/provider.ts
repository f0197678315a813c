import type { Progress } from '../core/progress.ts';
import type { Desktop } from '../desktop/desktop.ts';

/** A source of desktops. `env` is what its programs may see, and holds no secret. */
export interface Provider<Config> {
  start(config: Config, env: NodeJS.ProcessEnv, progress: Progress): Promise<Desktop>;
  /** Someone else runs the desktop. It keeps its state between runs. */
  isExternal?: true;
  /** What one desktop takes of this machine. */
  memoryBytes?(config: Config, env: NodeJS.ProcessEnv, progress: Progress): number | Promise<number>;
  diskBytes?: number;
  /** How many can run at once, why no more, and how many of those are free now. */
  limit?(config: Config): Limit;
}

export interface Limit {
  desktops: number;
  because: string;
  free?(env: NodeJS.ProcessEnv, progress: Progress): Promise<number>;
}
