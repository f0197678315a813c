import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { saveFile, unlessMissing } from '../../core/files.ts';
import { CHROMIUM_NAMES, chromiumArguments, PREFERENCES } from '../guest/chromium.ts';
import { requireProgram, type XDisplay } from './display.ts';

export const requireBrowser = (): string => requireProgram(...CHROMIUM_NAMES);

/** The command that shows `url` in a new Chromium window, in a profile that lasts as long as the display. */
export async function browserCommand(display: XDisplay, url: string): Promise<[string, string[]]> {
  const program = requireBrowser();
  const profile = join(display.folder, 'browser');
  if (!existsSync(profile)) await saveFile(join(profile, 'Default', 'Preferences'), PREFERENCES);
  return [program, chromiumArguments(url, profile, process.getuid?.() === 0)];
}

export async function isBrowserRunning({ folder }: XDisplay): Promise<boolean> {
  return ((await unlessMissing(readdir(join(folder, 'browser')))) ?? []).includes('SingletonLock');
}
