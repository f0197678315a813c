import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { saveFile, unlessMissing } from '../../core/files.ts';
import { requireProgram, type XDisplay } from './display.ts';

const FLAGS = [
  '--new-window',
  '--start-maximized',
  '--no-first-run',
  '--no-default-browser-check',
  '--password-store=basic',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--disable-gpu',
  '--disable-dev-shm-usage',
  '--disable-smooth-scrolling',
  '--disable-features=Translate,MediaRouter,OptimizationHints',
  '--hide-crash-restore-bubble',
  // Hides the warning bars that would push the page down.
  '--test-type',
];

/** No offers to save a password or an address: they cover the page and take its keys. */
const PREFERENCES = {
  credentials_enable_service: false,
  profile: { password_manager_leak_detection: false },
  autofill: { profile_enabled: false, credit_card_enabled: false },
  browser: { enable_spellchecking: false },
};

export const requireBrowser = (): string => requireProgram('chromium', 'chromium-browser', 'google-chrome');

/** The command that shows `url` in a new Chromium window, in a profile that lasts as long as the display. */
export async function browserCommand(display: XDisplay, url: string): Promise<[string, string[]]> {
  const program = requireBrowser();
  const profile = join(display.folder, 'browser');
  if (!existsSync(profile)) await saveFile(join(profile, 'Default', 'Preferences'), JSON.stringify(PREFERENCES));
  // Chromium will not start as root with its sandbox on.
  const asRoot = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  return [program, [...FLAGS, ...asRoot, `--user-data-dir=${profile}`, url]];
}

export async function isBrowserRunning({ folder }: XDisplay): Promise<boolean> {
  return ((await unlessMissing(readdir(join(folder, 'browser')))) ?? []).includes('SingletonLock');
}
