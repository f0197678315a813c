import { fork, type ChildProcess } from 'node:child_process';
import { DeskhandError, messageOf } from './errors.ts';
import { packagePath } from './package.ts';

type Functions = Record<string, (...args: never[]) => unknown>;
type Call = { id: number; name: string; args: never[] };
type Reply = { id: number; value?: unknown; error?: string };

/** Runs a module's functions in a process of its own, so that they hold up no connection and can be ended at any time. */
export class Subprocess<Offered extends Functions> {
  private child: ChildProcess | undefined;
  private ended: Error | undefined;
  private lastId = 0;
  private readonly waiting = new Map<number, { resolve: (value: never) => void; reject: (error: Error) => void }>();

  /** `module` is its path under src/, with no extension. It starts with the first call. */
  constructor(private readonly module: string) {}

  call<Name extends keyof Offered>(
    name: Name,
    ...args: Parameters<Offered[Name]>
  ): Promise<Awaited<ReturnType<Offered[Name]>>> {
    if (this.ended) return Promise.reject(this.ended);
    const child = (this.child ??= this.fork());
    const id = ++this.lastId;
    child.channel?.ref();
    child.send({ id, name, args });
    return new Promise((resolve, reject) => this.waiting.set(id, { resolve, reject }));
  }

  /** So that it has loaded by the first call. */
  start(): void {
    if (!this.ended && !this.child) (this.child = this.fork()).channel?.unref();
  }

  /** Calls that are waiting reject with `reason`, and so do later ones. */
  close(reason: Error): void {
    this.ended ??= reason;
    this.child?.kill('SIGKILL');
    for (const { reject } of this.waiting.values()) reject(this.ended);
    this.waiting.clear();
  }

  private fork(): ChildProcess {
    // It gets no secret. Detached, it outlives a Ctrl-C, after which frames must still be read to hide secrets.
    const options = { env: {}, execArgv: [], detached: true, serialization: 'advanced' as const };
    const child = fork(packagePath(`dist/${this.module}.js`), {
      ...options,
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    child.on('message', ({ id, value, error }: Reply) => {
      if (error === undefined) this.waiting.get(id)?.resolve(value as never);
      else this.waiting.get(id)?.reject(new Error(error));
      if (this.waiting.delete(id) && this.waiting.size === 0) child.channel?.unref();
    });
    const crashed = (): void => this.close(new DeskhandError('INTERNAL', `The process of ${this.module} has ended.`));
    child.on('error', crashed).on('disconnect', crashed).unref();
    return child;
  }
}

/** The other end. The process ends when its parent does. */
export function offer<Offered extends Functions>(functions: Offered): Offered {
  process.on('disconnect', () => process.exit());
  process.on('message', ({ id, name, args }: Call) => {
    void Promise.resolve()
      .then(() => functions[name]!(...args))
      .then(
        (value) => process.send!({ id, value }),
        (error: unknown) => process.send!({ id, error: messageOf(error) }),
      );
  });
  return functions;
}
