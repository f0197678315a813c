// Someone else's Linux machine: a real VNC server, a window manager and a real sshd, all on loopback.
import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished } from 'vitest';
import { ROOT, temporaryFolder } from './project.ts';
import { startSshd } from './sshd.mjs';
import { startVncServer } from './x-server.ts';

/** The user's own ~/.ssh, which the system's ssh is pointed at through `env`. */
export function sshUser() {
  const folder = temporaryFolder();
  const [config, knownHosts] = [join(folder, 'config'), join(folder, 'known_hosts')];
  writeFileSync(knownHosts, '');
  writeFileSync(
    config,
    `UserKnownHostsFile ${knownHosts}\nGlobalKnownHostsFile /dev/null\nIdentitiesOnly yes\nIdentityAgent none\n`,
  );
  writeFileSync(join(folder, 'ssh'), `#!/bin/sh\nexec /usr/bin/ssh -F ${config} "$@"\n`, { mode: 0o755 });
  return {
    folder,
    env: { PATH: `${folder}:${process.env.PATH}` },
    addKey: (key) => appendFileSync(config, `IdentityFile ${key}\n`),
    addHost: (line) => appendFileSync(knownHosts, line),
    admit({ key, knownHost, proxy = 'none' }) {
      appendFileSync(config, `IdentityFile ${key}\nProxyCommand ${proxy}\n`);
      appendFileSync(knownHosts, knownHost);
    },
  };
}

export async function startShell(env, { hasOwnNetwork = false } = {}) {
  const sshd = await startSshd(temporaryFolder(), { PATH: process.env.PATH, ...env }, undefined, hasOwnNetwork);
  onTestFinished(() => void sshd.server.kill());
  return { ...sshd, ssh: `${sshd.user}@127.0.0.1:${sshd.port}` };
}

/** One that `user` can log in to. */
export async function startMachine(user, options) {
  const server = await startVncServer('TigerVNC', 'secret');
  server.run('openbox', '--sm-disable', '--config-file', join(ROOT, 'vm/openbox.xml'));
  await expect.poll(() => server.tool('wmctrl', '-m').then(Boolean, () => false), { timeout: 60_000 }).toBe(true);
  const shell = await startShell(server.env, options);
  // Apps outlive the connection that launched them, each in a process group of its own.
  onTestFinished(async () => {
    const { stdout } = await server.tool('wmctrl', '-l', '-p').catch(() => ({ stdout: '' }));
    for (const [, pid] of stdout.matchAll(/^\S+\s+\S+\s+([1-9]\d*)/gm)) {
      const group = await execa('ps', ['-o', 'pgid=', '-p', pid], { reject: false });
      if (!group.failed) await execa('kill', ['-KILL', '--', `-${group.stdout.trim()}`], { reject: false });
    }
  });
  user.admit(shell);
  return { ...shell, home: server.folder, host: { url: server.url, ssh: shell.ssh } };
}
