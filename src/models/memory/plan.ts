import { totalmem } from 'node:os';
import { GB, isLoopback } from '../../core/names.ts';
import { ROLES, type ModelsConfig, type Role, type RoleConfig } from '../../language/models-config.ts';
import type { Inspection } from '../inspect.ts';
import { fullName } from '../servers/ollama.ts';

/** For the host's own system and Deskhand. */
export const HOST_RESERVE_BYTES = 4 * GB;
/** A server that does not say is taken to hold 7 billion weights at 8 bits. */
const USUAL_WEIGHTS_BYTES = 7.5 * GB;
/** What a loaded model takes beyond its weights: the context, and room to encode an image. */
const OVERHEAD = { share: 0.1, bytes: GB };

/** One model in this machine's memory. Roles that name the same model share it. */
export interface SizedModel {
  key: string;
  config: RoleConfig;
  roles: Role[];
  bytes: number;
}

export interface MemoryPlan {
  /** These are never unloaded. */
  resident: SizedModel[];
  /** These take turns in what is left. */
  sharing: SizedModel[];
  /** The most that the models take at any time. */
  peakBytes: number;
}

export const hostBytes = ({ memoryGb }: ModelsConfig): number => (memoryGb ? memoryGb * GB : totalmem());
export const roomForModels = (config: ModelsConfig, desktopBytes: number): number =>
  hostBytes(config) - HOST_RESERVE_BYTES - desktopBytes;
export const bytesOf = (models: readonly SizedModel[]): number => models.reduce((sum, { bytes }) => sum + bytes, 0);

export const keyOf = ({ url, model }: RoleConfig): string => `${url.port} ${fullName(model)}`;
export const runsHere = ({ url, mayBeRemote }: RoleConfig): boolean => isLoopback(url.hostname) && !mayBeRemote;
/** Only Ollama unloads on request. */
export const canUnload = ({ api }: RoleConfig): boolean => api === 'ollama';

/** A role that has not been inspected takes no memory: its server is down. */
export function sizeModels(config: ModelsConfig, inspections: Partial<Record<Role, Inspection>>): SizedModel[] {
  const models = new Map<string, SizedModel>();
  for (const role of ROLES) {
    const own = config[role];
    const inspection = inspections[role];
    if (!own || !inspection || !runsHere(own) || (inspection.isOllama && !inspection.present)) continue;
    const weights = own.sizeGb === undefined ? (inspection.bytes ?? USUAL_WEIGHTS_BYTES) : own.sizeGb * GB;
    const bytes = inspection.loadedBytes ?? weights * (1 + OVERHEAD.share) + OVERHEAD.bytes;
    const key = keyOf(own);
    models.set(key, { key, config: own, roles: [...(models.get(key)?.roles ?? []), role], bytes });
  }
  return [...models.values()];
}

/** The navigator is called most and is in the most hurry, so it is the first to be given a place of its own. */
export function planMemory(models: readonly SizedModel[], room: number): MemoryPlan {
  const planWith = (resident: SizedModel[]): MemoryPlan => {
    const sharing = models.filter((model) => !resident.includes(model));
    const peakBytes = bytesOf(resident) + Math.max(0, ...sharing.map(({ bytes }) => bytes));
    return sharing.length > 1 ? { resident, sharing, peakBytes } : { resident: [...models], sharing: [], peakBytes };
  };
  const plans = [
    planWith([...models]),
    planWith(models.filter(({ config, roles }) => !canUnload(config) || roles.includes('navigator'))),
    planWith(models.filter(({ config }) => !canUnload(config))),
  ];
  return plans.find(({ peakBytes }) => peakBytes <= room) ?? plans.at(-1)!;
}

/** The loaded models that must go for `wanted` to fit: those that the plan does not keep first, and no more than needed. */
export function modelsToUnload(
  wanted: SizedModel,
  loaded: readonly SizedModel[],
  plan: MemoryPlan,
  room: number,
): SizedModel[] {
  const candidates = loaded.filter((model) => canUnload(model.config)).reverse();
  candidates.sort((a, b) => Number(plan.resident.includes(a)) - Number(plan.resident.includes(b)));
  const leaving: SizedModel[] = [];
  for (const model of candidates) if (bytesOf(loaded) - bytesOf(leaving) + wanted.bytes > room) leaving.push(model);
  return leaving;
}
