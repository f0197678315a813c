import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { installLume } from './lume/install.ts';
import { temporaryFolder } from './project.ts';

/** Puts the stand-in `lume` on PATH through `env`, with a base VM unless `vms` says otherwise. */
export function standInLume({ vms = [{ name: 'deskhand-base', display: '1280x800' }], ...quirks } = {}) {
  const home = temporaryFolder();
  const lines = (file) => readFileSync(join(home, file), 'utf8').split('\n').filter(Boolean);
  const lume = {
    env: installLume(home, vms, quirks),
    vms: () =>
      readdirSync(home)
        .filter((file) => file.endsWith('.json'))
        .map((file) => JSON.parse(readFileSync(join(home, file), 'utf8'))),
    setQuirks: (others) => writeFileSync(join(home, 'quirks'), JSON.stringify(others)),
    names: () => lume.vms().map(({ name }) => name),
    calls: (command) =>
      lines('calls')
        .map((line) => JSON.parse(line))
        .filter(([first]) => first === command),
    guestCalls: () => lines('guest-calls').join('\n'),
    breaches: () => lines('breaches'),
  };
  // A test that fails halfway must not leave its VM running.
  onTestFinished(() => {
    for (const { pid, name } of lume.vms())
      if (readdirSync('/proc').includes(`${pid}`) && readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes(name))
        process.kill(pid, 'SIGINT');
  });
  return lume;
}
