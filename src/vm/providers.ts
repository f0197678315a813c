import type { Progress } from '../core/progress.ts';
import type { Desktop } from '../desktop/desktop.ts';
import type { DesktopConfig } from '../language/desktop-config.ts';
import { attach } from './kept/keep.ts';
import { findKept, keyOf } from './kept/state.ts';
import { localProvider } from './local/provider.ts';
import { lumeProvider } from './lume/provider.ts';
import type { Provider } from './provider.ts';
import { vncProvider } from './vnc/provider.ts';

type Name = DesktopConfig['provider'];

/** How each provider of language/desktop-config.ts starts a desktop. */
export const PROVIDERS: { [Each in Name]: Provider<DesktopConfig & { provider: Each }> } = {
  local: localProvider,
  lume: lumeProvider,
  vnc: vncProvider,
};

export const providerOf = ({ provider }: DesktopConfig): Provider<DesktopConfig> => PROVIDERS[provider];

/** The desktop that "vm start" keeps, or else a new one. */
export async function openDesktop(
  config: DesktopConfig,
  env: NodeJS.ProcessEnv,
  purpose: 'drive' | 'look',
  progress: Progress,
): Promise<Desktop> {
  const kept = await findKept(keyOf(config));
  return kept ? attach(kept, purpose, progress) : providerOf(config).start(config, env, progress);
}

export async function memoryOf(config: DesktopConfig, env: NodeJS.ProcessEnv, progress: Progress): Promise<number> {
  return (await providerOf(config).memoryBytes?.(config, env, progress)) ?? 0;
}
