import { readFileSync } from 'node:fs';
import { packagePath } from '../core/package.ts';

/** The script or the style of one of the pages under src/browser, as the build has bundled it. */
export const browserBundle = (name: `${'report' | 'studio'}.${'js' | 'css'}`): string =>
  readFileSync(packagePath(`dist/browser/${name}`), 'utf8');

/** With no "<" in it, no text can end the element that holds it. */
export const embeddedJson = (data: unknown): string => JSON.stringify(data).replaceAll('<', '\\u003c');
