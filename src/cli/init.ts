import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { displayPath, saveFile } from '../core/files.ts';
import { DEFAULT_OUT, packagePath } from '../core/package.ts';

/** Never overwrites a file. */
export async function init(folder: string): Promise<void> {
  const shipped = (path: string): Promise<string> => readFile(packagePath(path), 'utf8');
  const files = {
    'invoices.suite.yaml': await shipped('examples/invoices.suite.yaml'),
    'invoices.html': await shipped('examples/invoices.html'),
    'playbooks/invoices.yaml': await shipped('playbooks/invoices.yaml'),
    // Commented out, so that a first run cannot fail for want of a model server.
    'models.config.yaml': (await shipped('models.config.yaml')).replace(/^(?=navigator|verifier|reasoner)/gm, '# '),
    '.gitignore': `${DEFAULT_OUT}/\n.deskhand/\n`,
  };
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    const exists = existsSync(path);
    if (!exists) await saveFile(path, content);
    console.log(`${exists ? 'Kept ' : 'Wrote'} ${displayPath(path)}`);
  }
  console.log(`\nNext${folder === '.' ? '' : `, in ${folder}`}: deskhand run .`);
}
