import { InvalidArgumentError, type Command } from 'commander';

export function withDesktop(command: Command): Command {
  return command
    .option('--vm <name>', 'the desktop in vm/NAME.yaml (default: macos on a Mac, else linux)')
    .option('--vnc <url>', 'a desktop that is already running: vnc://[user]:password@host:port');
}

export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    if (!/^\d+$/.test(text) || Number(text) < min || Number(text) > max)
      throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
    return Number(text);
  };
}

export function variable(text: string, earlier = new Map<string, string>()): Map<string, string> {
  const [, name, value] = /^([A-Za-z_][\w-]*)=(.*)$/s.exec(text) ?? [];
  if (name === undefined) throw new InvalidArgumentError('Write it as NAME=VALUE.');
  return new Map([...earlier, [name, value!]]);
}

export function failOn(text: string, earlier: ('healed' | 'flaky')[] = []): ('healed' | 'flaky')[] {
  const statuses = text
    .toLowerCase()
    .split(',')
    .map((word) => word.trim());
  if (!statuses.every((word) => word === 'healed' || word === 'flaky'))
    throw new InvalidArgumentError('Give healed, flaky or healed,flaky.');
  return [...earlier, ...statuses];
}

export const repeated = (text: string, earlier: string[] = []): string[] => [...earlier, text];

export function shard(text: string): { index: number; count: number } {
  const [index = 0, count = 0] = (/^(\d{1,3})\/(\d{1,3})$/.exec(text)?.slice(1) ?? []).map(Number);
  if (index < 1 || index > count) throw new InvalidArgumentError('Write it as I/N, with I from 1 to N, such as 2/4.');
  return { index, count };
}

/** A command's code is loaded when it runs, which keeps the others quick. */
export function lazily<M, K extends keyof M>(load: () => Promise<M>, name: K): (...args: unknown[]) => Promise<void> {
  return async (...args) => ((await load())[name] as (...given: unknown[]) => Promise<void>)(...args);
}
