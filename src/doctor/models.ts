import { totalmem } from 'node:os';
import type { Progress } from '../core/progress.ts';
import { ROLES, type ModelsConfig, type Role } from '../language/models-config.ts';
import { inspectModel } from '../models/inspect.ts';
import { fail, gigabytes, note, ok, warn, type Checkup } from './finding.ts';

const WITHOUT: Record<Role, string> = {
  navigator: 'None. "do" needs a flow, and nothing heals.',
  verifier: 'None. "expect" needs an approved baseline.',
  reasoner: 'None. Flows are written as they were logged.',
};
/** For the host's own system and Deskhand. */
const RESERVE = 4 * 2 ** 30;
/** A server that does not say is taken to hold a model of 7 billion weights at 8 bits. */
const USUAL_SIZE = 8 * 2 ** 30;

export async function checkModelsAndMemory(
  checkup: Checkup,
  config: ModelsConfig,
  desktopBytes: number,
  progress: Progress,
): Promise<void> {
  const sizes: Partial<Record<Role, number>> = {};
  for (const role of ROLES)
    await checkup.check('models', role, async () => {
      const own = config[role];
      if (!own) return note(WITHOUT[role]);
      const where = `${own.model} at ${own.url.origin}`;
      const { present, others, bytes, capabilities } = await inspectModel(own, progress);
      sizes[role] = bytes ?? USUAL_SIZE;
      if (!present && own.api === 'ollama') return fail(`There is no ${where}.`, `Run: ollama pull ${own.model}`);
      // Some of these servers load a model when it is asked for, and others ignore the name.
      if (!present)
        return warn(
          `${where} is not among those that the server lists: ${others.join(', ') || 'none'}.`,
          'Check the name, unless the server loads models on demand.',
        );
      if (role !== 'reasoner' && capabilities && !capabilities.includes('vision'))
        return fail(`${where} cannot see images.`, 'Choose a vision model.');
      if (capabilities?.includes('thinking'))
        return warn(
          `${where} thinks first, and may use up its tokens before it answers.`,
          'Choose its "instruct" build.',
        );
      return ok(bytes ? `${where}, ${gigabytes(bytes)}` : where);
    });
  await checkup.check('memory', 'fit', () => {
    // The reasoner runs after the tests, in the verifier's place.
    const models = (sizes.navigator ?? 0) + Math.max(sizes.verifier ?? 0, sizes.reasoner ?? 0);
    const detail = `${gigabytes(totalmem())} in all: ${gigabytes(desktopBytes)} for a desktop, ${gigabytes(models)} for models, ${gigabytes(RESERVE)} for the host`;
    return desktopBytes + models + RESERVE <= totalmem()
      ? ok(detail)
      : warn(detail, 'Choose smaller models, or give the VM less with "memoryGb".');
  });
}
