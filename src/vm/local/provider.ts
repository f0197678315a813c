import { GB } from '../../core/names.ts';
import { connectDesktop } from '../../desktop/desktop.ts';
import type { DesktopConfig } from '../../language/desktop-config.ts';
import type { Provider } from '../provider.ts';
import { restoreBase, saveBase } from './base.ts';
import { XDisplay } from './display.ts';
import { LocalGuest } from './guest.ts';

export const localProvider: Provider<DesktopConfig & { provider: 'local' }> = {
  async start({ base, display: size }, _env, progress) {
    const display = await XDisplay.start(size, progress);
    const guest = new LocalGuest(display);
    const release = (): Promise<void> => display.stop();
    try {
      if (base) await restoreBase(base, display);
      const desktop = await connectDesktop(display.address, progress, { kind: 'x', compress: false, guest, release });
      if (base) desktop.saveAsBase = (saving) => saveBase(base, display, guest, saving);
      return desktop;
    } catch (error) {
      await release();
      throw error;
    }
  },
  memoryBytes: () => GB,
};
