import type { AddressInfo } from 'node:net';
import type { Progress } from '../../core/progress.ts';
import { shellLine } from '../../core/shell.ts';
import { MacGuest } from '../guest/macos.ts';
import { randomVncPassword } from '../host.ts';
import { startViewerRelay } from '../kept/relay.ts';
import type { RunningVm } from './boot.ts';

/** Someone who follows the set-up. */
export interface SetupUser {
  show: (text: string) => void;
  /** Resolves when Enter is pressed. Missing where nobody is at a terminal. */
  waitForEnter?: () => Promise<void>;
}

interface Grant {
  name: string;
  without: string;
  pane: string;
  steps: string;
  isGiven(vm: RunningVm, progress: Progress): Promise<boolean>;
}

const PROTECTED_FILE = '/Library/Application Support/com.apple.TCC/TCC.db';

/** macOS lets only a person give these. */
const GRANTS: Grant[] = [
  {
    name: 'Accessibility',
    without: 'only a pane with a scroll bar can be scrolled',
    pane: 'com.apple.preference.security?Privacy_Accessibility',
    steps:
      'Under Privacy & Security, Accessibility, switch on sshd-keygen-wrapper. If it is not listed, press +, then Command-Shift-G, and enter /usr/libexec/sshd-keygen-wrapper.',
    isGiven: ({ shell }, progress) => new MacGuest(shell).mayPostEvents(progress),
  },
  {
    name: 'Full Disk Access',
    without: "Safari's settings cannot be changed, and downloads cannot be checked",
    pane: 'com.apple.preferences.sharing?Services_RemoteLogin',
    steps: 'Under General, Sharing, Remote Login, switch on "Allow full disk access for remote users".',
    isGiven: async ({ shell }, progress) =>
      (await shell.try(shellLine('sqlite3', '-readonly', PROTECTED_FILE, '.tables'), progress)).exitCode === 0,
  },
];

/** Walks the user through each permission that the guest lacks, and verifies it. */
export async function obtainGrants(
  vm: RunningVm,
  { show, waitForEnter }: SetupUser,
  progress: Progress,
): Promise<void> {
  for (const grant of GRANTS) {
    if (await grant.isGiven(vm, progress)) continue;
    const lack = `The guest has not given SSH the permission "${grant.name}", so ${grant.without}.`;
    if (!waitForEnter) {
      show(`Warning: ${lack} To give it, run "deskhand vm setup" in a terminal.\n`);
      continue;
    }
    const password = randomVncPassword();
    const relay = await startViewerRelay(vm.desktop, password);
    try {
      await vm.shell.try(shellLine('open', `x-apple.systempreferences:${grant.pane}`), progress);
      const address = `vnc://:${password}@127.0.0.1:${(relay.address() as AddressInfo).port}`;
      show(`${lack}\n  1. In another terminal, run: open ${address}\n  2. ${grant.steps} The password is lume.\n`);
      show('  3. Press Enter here, also to go on without it.\n');
      await progress.race(waitForEnter());
    } finally {
      relay.close();
    }
    await vm.shell.try(shellLine('pkill', '-x', 'System Settings'), progress);
    show((await grant.isGiven(vm, progress)) ? `${grant.name} is given.\n` : `Warning: ${lack}\n`);
  }
}
