import { spawn, type ChildProcess, type StdioOptions } from 'node:child_process';
import type { Socket } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import { ifKilled } from '../core/watchdog.ts';
import { SHOWN_OUTPUT_CHARACTERS } from './command-failed.ts';

export interface Child {
  process: ChildProcess;
  /** The exit code, or -1 after a signal or a failure to start. Background jobs that it left do not delay it. */
  exited: Promise<number>;
  /** The end of what it has printed. */
  output(): string;
}

const LAST_OUTPUT_MS = 50; // After its exit, for output that is still in the pipe.
const GRACE_MS = 2000; // Between asking a process to end and killing it.

/** Owns the processes of one desktop. Each leads a process group, so its descendants end with it. */
export class Processes {
  /** By group id: the exit of the group's leader, and how to tell the watchdog that the group has gone. */
  private readonly groups = new Map<number, { exited: Promise<number>; forget: () => void }>();

  /** `signal` is the one that asks these programs to end. */
  constructor(
    private readonly options: { env: NodeJS.ProcessEnv; cwd?: string },
    private readonly signal: 'TERM' | 'INT' = 'TERM',
    private readonly graceMs = GRACE_MS,
  ) {}

  start(command: string, args: string[], stdio: StdioOptions = ['ignore', 'pipe', 'pipe']): Child {
    // Detached, a Ctrl-C at the terminal reaches Deskhand alone, which still needs the screen for its results.
    const child = spawn(command, args, { ...this.options, stdio, detached: true });
    const group = child.pid;
    // A daemon that has left the group keeps these pipes open, and must not keep Deskhand running.
    child.on('exit', () => child.stdio.forEach((pipe) => (pipe as Socket | null)?.unref()));
    let output = '';
    const keep = (chunk: Buffer | string): string =>
      (output = (output + chunk.toString()).slice(-SHOWN_OUTPUT_CHARACTERS));
    child.stdout?.on('data', keep);
    child.stderr?.on('data', keep);
    const exited = new Promise<number>((resolve) => {
      child.on('error', (error) => keep(error.message) && resolve(-1));
      child.on('close', (code) => resolve(code ?? -1));
      child.on('exit', (code) => {
        // The system may give the number of an empty group to a stranger.
        if (group && !signalGroup(group, 0)) this.forget(group);
        setTimeout(resolve, LAST_OUTPUT_MS, code ?? -1);
      });
    });
    const end = `kill -${this.signal} -${group} && sleep ${Math.ceil(this.graceMs / 1000)} && kill -KILL -${group}`;
    if (group) this.groups.set(group, { exited, forget: ifKilled(end) });
    return { process: child, exited, output: () => output.trim() };
  }

  /** One child, or all of them. */
  async stop(child?: Child): Promise<void> {
    const groups = [...this.groups.keys()].reverse().filter((group) => !child || group === child.process.pid);
    const exits = Promise.all(groups.map((group) => this.groups.get(group)!.exited));
    for (const group of groups) signalGroup(group, `SIG${this.signal}`);
    await Promise.race([exits, delay(this.graceMs, undefined, { ref: false })]);
    for (const group of groups) if (this.forget(group)) signalGroup(group, 'SIGKILL');
    await exits;
  }

  private forget(group: number): boolean {
    this.groups.get(group)?.forget();
    return this.groups.delete(group);
  }
}

function signalGroup(group: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-group, signal);
  } catch {
    return false;
  }
}
