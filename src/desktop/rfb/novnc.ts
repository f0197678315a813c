import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The package exports one file, and the rest is reached by path. */
export const NO_VNC = dirname(dirname(fileURLToPath(import.meta.resolve('@novnc/novnc'))));
