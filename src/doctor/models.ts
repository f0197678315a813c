import { displayPath } from '../core/files.ts';
import { gigabytes } from '../core/names.ts';
import type { Progress } from '../core/progress.ts';
import { ROLES, type ModelsConfig, type ReaderConfig, type Role, type RoleConfig } from '../language/models-config.ts';
import { inspectModel, type Inspection } from '../models/inspect.ts';
import {
  HOST_RESERVE_BYTES,
  hostBytes,
  planMemory,
  roomForModels,
  runsHere,
  sizeModels,
  type SizedModel,
} from '../models/memory/plan.ts';
import { openNeuralReader, readerFolder } from '../models/reader.ts';
import { createReader } from '../reader/readers.ts';
import { fail, note, ok, warn, type Checkup, type Result } from './finding.ts';

export const WITHOUT: Record<Role, string> = {
  navigator: 'None. "do" needs a flow, and nothing heals.',
  verifier: 'None. "expect" needs an approved baseline.',
  reasoner: 'None. Flows are written as they were logged.',
};

export async function checkModelsAndMemory(
  checkup: Checkup,
  config: ModelsConfig,
  desktopBytes: number,
  progress: Progress,
): Promise<void> {
  await checkup.check('models', 'reader', () => tryReader(config.reader));
  const inspections: Partial<Record<Role, Inspection>> = {};
  for (const role of ROLES)
    await checkup.check('models', role, async () => {
      const own = config[role];
      return own ? judge(role, own, (inspections[role] = await inspectModel(own, progress))) : note(WITHOUT[role]);
    });
  const room = roomForModels(config, desktopBytes);
  const { resident, sharing, peakBytes } = planMemory(sizeModels(config, inspections), room);
  await checkup.check('memory', 'fit', () => {
    const detail = `${gigabytes(hostBytes(config))} in all: ${gigabytes(desktopBytes)} for a desktop, ${gigabytes(peakBytes)} for models, ${gigabytes(HOST_RESERVE_BYTES)} for the host`;
    return peakBytes <= room ? ok(detail) : warn(detail, 'Choose smaller models, or give the VM less with "memoryGb".');
  });
  if (resident.length + sharing.length === 0) return;
  const names = (tenants: SizedModel[]): string =>
    tenants.map(({ roles, bytes }) => `${roles.join(' and ')} (${gigabytes(bytes)})`).join(', ');
  const plan = [
    resident.length > 0 && `Stay loaded: ${names(resident)}.`,
    sharing.length > 0 && `Take turns: ${names(sharing)}.`,
  ];
  await checkup.check('memory', 'plan', () => note(plan.filter(Boolean).join(' ')));
}

async function tryReader(config: ReaderConfig | undefined): Promise<Result> {
  if (!config) {
    await createReader().close();
    return ok('built in, for the Latin, Cyrillic and Greek alphabets');
  }
  const reader = await openNeuralReader(config);
  await reader.close();
  const { runtime, signs } = reader.network;
  const detail = `${config.engine} in ${displayPath(readerFolder(config))}, ${signs.size - 2} characters, on the ${runtime} runtime`;
  return runtime === 'native'
    ? ok(detail)
    : warn(detail, 'That is slower. Install Deskhand again with ONNXRUNTIME_NODE_INSTALL=skip in the environment.');
}

function judge(role: Role, own: RoleConfig, inspection: Inspection): Result {
  const { isOllama, present, others, bytes, loadedBytes, capabilities } = inspection;
  const where = `${own.model} at ${own.url.origin}`;
  if (!present && isOllama) return fail(`There is no ${where}.`, 'Run: deskhand models pull');
  // Some of these servers load a model when it is asked for, and others ignore the name.
  if (!present)
    return warn(
      `${where} is not among those that the server lists: ${others.join(', ') || 'none'}.`,
      'Check the name, unless the server loads models on demand.',
    );
  if (capabilities?.includes('vision') === false)
    return role === 'reasoner'
      ? note(`${where} cannot see images, so it names and shortens flows, but does not choose their targets.`)
      : fail(`${where} cannot see images.`, 'Choose a vision model.');
  if (isOllama && own.api === 'openai')
    return warn(`${where} is Ollama, whose context and memory cannot be set over this API.`, 'Set "api: ollama".');
  const facts = [
    where,
    runsHere(own) ? bytes && gigabytes(bytes) : 'off this machine',
    loadedBytes && 'loaded',
    capabilities?.includes('thinking') && 'asked not to think first',
  ];
  return ok(facts.filter(Boolean).join(', '));
}
