import { spawn, type ChildProcess, type StdioOptions } from 'node:child_process';
import type { Socket } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';

export interface Child {
  process: ChildProcess;
  /** The exit code, or -1 after a signal or a failure to start. Background jobs that it left do not delay it. */
  exited: Promise<number>;
  /** The end of what it has printed. */
  output(): string;
}

const KEPT_OUTPUT = 4000;

/** Owns the processes of one desktop. Each leads a process group, so its descendants end with it. */
export class Processes {
  /** By group id, the exit of the group's leader. */
  private readonly groups = new Map<number, Promise<number>>();
  private readonly killAll = (): void => this.groups.forEach((_, group) => signalGroup(group, 'SIGKILL'));

  constructor(private readonly options: { env: NodeJS.ProcessEnv; cwd?: string }) {
    process.on('exit', this.killAll);
  }

  start(command: string, args: string[], stdio: StdioOptions = ['ignore', 'pipe', 'pipe']): Child {
    // Detached, a Ctrl-C at the terminal reaches Deskhand alone, which still needs the screen for its results.
    const child = spawn(command, args, { ...this.options, stdio, detached: true });
    const group = child.pid;
    // A daemon that has left the group keeps these pipes open, and must not keep Deskhand running.
    child.on('exit', () => child.stdio.forEach((pipe) => (pipe as Socket | null)?.unref()));
    let output = '';
    const keep = (chunk: Buffer | string): string => (output = (output + chunk.toString()).slice(-KEPT_OUTPUT));
    child.stdout?.on('data', keep);
    child.stderr?.on('data', keep);
    const exited = new Promise<number>((resolve) => {
      child.on('error', (error) => keep(error.message) && resolve(-1));
      child.on('close', (code) => resolve(code ?? -1));
      child.on('exit', (code) => {
        // The system may give the number of an empty group to a stranger.
        if (group && !signalGroup(group, 0)) this.groups.delete(group);
        setTimeout(resolve, 50, code ?? -1);
      });
    });
    if (group) this.groups.set(group, exited);
    return { process: child, exited, output: () => output.trim() };
  }

  async stop(child: Child): Promise<void> {
    const group = child.process.pid;
    if (group && this.groups.has(group)) await this.end([group], 'SIGTERM', 1000);
  }

  async stopAll(signal: NodeJS.Signals = 'SIGTERM', graceMs = 2000): Promise<void> {
    await this.end([...this.groups.keys()].reverse(), signal, graceMs);
    process.off('exit', this.killAll);
  }

  private async end(groups: number[], signal: NodeJS.Signals, graceMs: number): Promise<void> {
    const exits = groups.map((group) => this.groups.get(group)!);
    for (const group of groups) signalGroup(group, signal);
    await Promise.race([Promise.all(exits), delay(graceMs, undefined, { ref: false })]);
    for (const group of groups) if (this.groups.delete(group)) signalGroup(group, 'SIGKILL');
    await Promise.all(exits);
  }
}

function signalGroup(group: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-group, signal);
  } catch {
    return false;
  }
}
