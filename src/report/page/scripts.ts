import { readFileSync } from 'node:fs';
import { packagePath } from '../../core/package.ts';

/** One of src/browser, compiled. None imports another, so that a page can hold it whole. */
export const browserScript = (name: 'pictures' | 'report' | 'studio'): string =>
  readFileSync(packagePath(`dist/browser/${name}.js`), 'utf8');
