import { hasCode } from '../../core/errors.ts';
import type { Expiry, Progress } from '../../core/progress.ts';
import { ROLES, type ModelsConfig, type Role, type RoleConfig } from '../../language/models-config.ts';
import { inspectModel, type Inspection } from '../inspect.ts';
import { entryFor, ollamaClient } from '../servers/ollama.ts';
import { canUnload, keyOf, modelsToUnload, planMemory, roomForModels, runsHere, sizeModels } from './plan.ts';

export interface ModelLoad {
  role: Role;
  model: string;
  /** The models that made room for it. */
  unloaded: string[];
}

const UNLOAD_MS = 60_000; // Ollama first finishes the calls that other programs have made.
const LIST_MS = 5000; // Listing the loaded models is instant on a server that works.
const POLL_MS = 100;

/** Keeps a run's models within the host's memory. It unloads only those that the configuration names. */
export class Schedule {
  readonly loads: ModelLoad[] = [];
  private readonly running = new Map<Promise<unknown>, string>();
  private turn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly config: ModelsConfig,
    private readonly desktopBytes: () => Promise<number>,
    private readonly onLoad: (load: ModelLoad) => void = () => undefined,
  ) {}

  async withRoomFor<T>(role: Role, progress: Progress, call: () => Promise<T>): Promise<T> {
    const own = this.config[role]!;
    if (!canUnload(own) || !runsHere(own)) return call();
    // One at a time, or two workers would each take the same free room.
    const admitted = this.turn.then(async () => {
      const load = await this.makeRoom(role, own, progress);
      const reply = call();
      this.running.set(reply, keyOf(own));
      const ended = reply.then(
        () => load && this.onLoad(this.loads[this.loads.push(load) - 1]!),
        () => undefined,
      );
      void ended.then(() => this.running.delete(reply));
      // Until its first reply a model may not be listed as loaded, though it takes its room.
      return { reply, loading: load && ended };
    });
    this.turn = admitted.then(({ loading }) => loading).catch(() => undefined);
    return (await progress.race(admitted)).reply;
  }

  /** Undefined if the model is loaded already. */
  private async makeRoom(role: Role, own: RoleConfig, progress: Progress): Promise<ModelLoad | undefined> {
    if ((await isLoaded(own, progress)) !== false) return undefined;
    const others = ROLES.flatMap((each) => this.config[each] ?? []).filter((each) => canUnload(each) && runsHere(each));
    const load: ModelLoad = { role, model: own.model, unloaded: [] };
    const sameServer = others.filter(({ url }) => url.port === own.url.port);
    const anyLoaded = (await Promise.all(sameServer.map((each) => isLoaded(each, progress)))).includes(true);
    if (!anyLoaded && this.loads.length === 0) return load;

    const inspections = await this.inspectAll(progress);
    const models = sizeModels(this.config, inspections);
    const wanted = models.find(({ roles }) => roles.includes(role));
    if (!wanted) return load;
    const loaded = models.filter(({ config, roles }) => !canUnload(config) || inspections[roles[0]!]!.loadedBytes);
    const room = roomForModels(this.config, await this.desktopBytes());
    for (const { key, config } of modelsToUnload(wanted, loaded, planMemory(models, room), room)) {
      await progress.race(Promise.allSettled([...this.running].flatMap(([reply, of]) => (of === key ? reply : []))));
      await unload(config, progress);
      load.unloaded.push(config.model);
    }
    return load;
  }

  private async inspectAll(progress: Progress): Promise<Partial<Record<Role, Inspection>>> {
    const inspections: Partial<Record<Role, Inspection>> = {};
    for (const role of ROLES) {
      const own = this.config[role];
      if (own && runsHere(own)) inspections[role] = await inspectModel(own, progress).catch(() => undefined);
    }
    return inspections;
  }
}

/** Undefined if the server does not say. What is wrong with it is then for the call itself to report. */
async function isLoaded(config: RoleConfig, progress: Progress): Promise<boolean | undefined> {
  progress.signal.throwIfAborted();
  const silent: Expiry = ['MODEL_UNAVAILABLE', 'The server is silent.'];
  return progress
    .within(Math.min(LIST_MS, config.timeout ?? Infinity), silent, async (limited) => {
      const { models } = await (await ollamaClient(config, limited)).ps();
      return !!entryFor(config.model, models);
    })
    .catch((error: unknown) => {
      if (hasCode(error, 'MODEL_FORBIDDEN')) throw error;
      return undefined;
    });
}

function unload(config: RoleConfig, progress: Progress): Promise<void> {
  const stuck = `Ollama does not unload ${config.model}. Is another program using it?`;
  return progress.within(UNLOAD_MS, ['MODEL_UNAVAILABLE', stuck], async (limited) => {
    await (await ollamaClient(config, limited)).generate({ model: config.model, prompt: '', keep_alive: 0 });
    // It answers before the memory is free.
    while (await isLoaded(config, limited)) await limited.pause(POLL_MS);
  });
}
