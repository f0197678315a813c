import { totalmem } from 'node:os';
import { GB, isLoopback } from '../../core/names.ts';
import { ROLES, type ModelsConfig, type Role, type RoleConfig } from '../../language/models-config.ts';
import type { Inspection } from '../inspect.ts';
import { fullName } from '../servers/ollama.ts';

/** For the host's own system and Deskhand. */
export const HOST_RESERVE = 4 * GB;
/** A server that does not say is taken to hold 7 billion weights at 8 bits. */
const USUAL_WEIGHTS = 7.5 * GB;
/** What a loaded model takes beyond its weights: the context, and room to encode an image. */
const OVERHEAD = { share: 0.1, bytes: GB };

/** One model in this machine's memory. Roles that name the same model share it. */
export interface Tenant {
  key: string;
  config: RoleConfig;
  roles: Role[];
  bytes: number;
}

export interface MemoryPlan {
  /** These are never unloaded. */
  resident: Tenant[];
  /** These take turns in what is left. */
  sharing: Tenant[];
  /** The most that the models take at any time. */
  peakBytes: number;
}

export const hostBytes = ({ memoryGb }: ModelsConfig): number => (memoryGb ? memoryGb * GB : totalmem());
export const roomForModels = (config: ModelsConfig, desktopBytes: number): number =>
  hostBytes(config) - HOST_RESERVE - desktopBytes;
export const bytesOf = (tenants: readonly Tenant[]): number => tenants.reduce((sum, { bytes }) => sum + bytes, 0);

export const keyOf = ({ url, model }: RoleConfig): string => `${url.port} ${fullName(model)}`;
export const runsHere = ({ url, mayBeRemote }: RoleConfig): boolean => isLoopback(url.hostname) && !mayBeRemote;
/** Only Ollama unloads on request. */
export const canUnload = ({ api }: RoleConfig): boolean => api === 'ollama';

/** A role that has not been inspected takes no memory: its server is down. */
export function tenantsOf(config: ModelsConfig, inspections: Partial<Record<Role, Inspection>>): Tenant[] {
  const tenants = new Map<string, Tenant>();
  for (const role of ROLES) {
    const [own, inspection] = [config[role], inspections[role]];
    if (!own || !inspection || !runsHere(own) || (inspection.isOllama && !inspection.present)) continue;
    const weights = own.sizeGb === undefined ? (inspection.bytes ?? USUAL_WEIGHTS) : own.sizeGb * GB;
    const bytes = inspection.loadedBytes ?? weights * (1 + OVERHEAD.share) + OVERHEAD.bytes;
    const key = keyOf(own);
    tenants.set(key, { key, config: own, roles: [...(tenants.get(key)?.roles ?? []), role], bytes });
  }
  return [...tenants.values()];
}

/** The navigator is called most and is in the most hurry, so it is the first to be given a place of its own. */
export function planMemory(tenants: readonly Tenant[], room: number): MemoryPlan {
  const planWith = (resident: Tenant[]): MemoryPlan => {
    const sharing = tenants.filter((tenant) => !resident.includes(tenant));
    const peakBytes = bytesOf(resident) + Math.max(0, ...sharing.map(({ bytes }) => bytes));
    return sharing.length > 1 ? { resident, sharing, peakBytes } : { resident: [...tenants], sharing: [], peakBytes };
  };
  const plans = [
    planWith([...tenants]),
    planWith(tenants.filter(({ config, roles }) => !canUnload(config) || roles.includes('navigator'))),
    planWith(tenants.filter(({ config }) => !canUnload(config))),
  ];
  return plans.find(({ peakBytes }) => peakBytes <= room) ?? plans.at(-1)!;
}

/** The loaded models that must go for `wanted` to fit: those that the plan does not keep first, and no more than needed. */
export function mustLeave(wanted: Tenant, loaded: readonly Tenant[], plan: MemoryPlan, room: number): Tenant[] {
  const candidates = loaded.filter((tenant) => canUnload(tenant.config)).reverse();
  candidates.sort((a, b) => Number(plan.resident.includes(a)) - Number(plan.resident.includes(b)));
  const leaving: Tenant[] = [];
  for (const tenant of candidates) if (bytesOf(loaded) - bytesOf(leaving) + wanted.bytes > room) leaving.push(tenant);
  return leaving;
}
