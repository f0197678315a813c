import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { installLume } from '../../test/support/lume/install.ts';

const DISPLAY = '2560x1600';

/** Makes `--vm macos` the stand-in `lume` at 2x. With SCROLL_BY=bar, its guest may not turn the wheel. */
export function addRetinaDesktop(project) {
  const home = join(project.folder, 'lume');
  mkdirSync(home);
  project.write('vm/macos.yaml', { provider: 'lume', base: 'base', display: DISPLAY });
  project.env = installLume(home, [{ name: 'base', display: DISPLAY }], { untrusted: process.env.SCROLL_BY === 'bar' });
}
