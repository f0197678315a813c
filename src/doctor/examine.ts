import { formatDuration, type Progress } from '../core/progress.ts';
import type { Desktop } from '../desktop/desktop.ts';
import { eachHostOf, type DesktopConfig } from '../language/desktop-config.ts';
import type { ModelsConfig } from '../language/models-config.ts';
import { loadDesktopConfig, loadModelsConfig, type DesktopChoice } from '../runner/project.ts';
import { memoryOf, openDesktop, providerOf } from '../vm/providers.ts';
import { note, ok, type Checkup } from './finding.ts';
import { checkCommands, windowInFront } from './guest.ts';
import { checkHost } from './host.ts';
import { checkLive } from './live.ts';
import { checkModelsAndMemory } from './models.ts';
import { ProbePage } from './probe-page.ts';
import { checkRisky, RISKY_CHECKS } from './risky.ts';

export interface DoctorOptions extends DesktopChoice {
  models?: string;
  desktop?: boolean;
  risky?: boolean;
  idle: number;
}

export async function examine(checkup: Checkup, options: DoctorOptions, progress: Progress): Promise<void> {
  const config = await loadDesktopConfig(options);
  await checkHost(checkup, config, progress);
  const canStart = checkup.findings.every(({ status }) => status !== 'fail');
  let models: ModelsConfig = {};
  await checkup.check('models', 'configuration', async () => {
    models = await loadModelsConfig(options.models);
    return ok(Object.keys(models).length > 0 ? 'valid, and sends nothing to a host that it does not list' : 'none');
  });
  await checkModelsAndMemory(checkup, models, await memoryOf(config, process.env, progress), progress);

  const live = options.desktop ?? options.risky ?? false;
  if (!canStart || !(live || providerOf(config).isExternal)) return;
  const machines = config.provider === 'vnc' ? eachHostOf(config) : [config];
  for (const [at, machine] of machines.entries()) {
    checkup.subject = machines.length > 1 ? `host ${at + 1}` : undefined;
    await checkDesktop(checkup, machine, live, progress);
  }
  if (config.provider !== 'lume') return;
  if (options.risky) await checkRisky(checkup, config, options.idle, progress);
  else await checkup.check('risky', 'not tried', () => note(`Add --risky for ${RISKY_CHECKS}.`));
}

async function checkDesktop(checkup: Checkup, config: DesktopConfig, live: boolean, progress: Progress): Promise<void> {
  const opened: { desktop?: Desktop; page?: ProbePage } = {};
  try {
    await checkup.check('vnc', 'connection', async () => {
      const start = performance.now();
      const { size } = (opened.desktop = await openDesktop(config, process.env, live ? 'drive' : 'look', progress))
        .screen;
      return ok(`a picture of ${size.width}x${size.height} after ${formatDuration(performance.now() - start)}`);
    });
    const { desktop } = opened;
    if (!desktop || !live) return;
    await checkCommands(checkup, desktop, progress);
    await checkup.check('desktop', 'test page', async () => {
      opened.page = await ProbePage.open(desktop, progress);
      return ok(desktop.guest ? 'opened by a command in the guest' : 'on screen');
    });
    const { guest } = desktop;
    const { page } = opened;
    if (!page) return;
    if (guest) await checkup.check('desktop', 'window in front', () => windowInFront(page, guest));
    await checkLive(checkup, page, 'display' in config ? config.display : undefined);
  } finally {
    await opened.desktop?.close();
  }
}
