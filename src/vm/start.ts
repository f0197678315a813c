import type { Progress } from '../core/progress.ts';
import { connectDesktop, type Desktop } from '../desktop/desktop.ts';
import type { DesktopConfig } from '../language/desktop-config.ts';
import { LocalGuest } from './local/guest.ts';
import { Session } from './local/session.ts';
import { startLume } from './lume/provider.ts';

/** `env` is what a provider's programs may see. It must hold no secret. */
export async function startDesktop(
  config: DesktopConfig,
  env: NodeJS.ProcessEnv,
  progress: Progress,
): Promise<Desktop> {
  if (config.provider === 'vnc') return connectDesktop(config.url, progress, { os: config.os });
  if (config.provider === 'lume') return startLume(config, env, progress);
  const session = await Session.start(config.display, progress);
  try {
    return await connectDesktop(session.address, progress, {
      guest: new LocalGuest(session),
      release: () => session.stop(),
    });
  } catch (error) {
    await session.stop();
    throw error;
  }
}
