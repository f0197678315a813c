import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** The tests of one run read the same pixels once. What a test learns of its own steps goes by its folder, and so stays its own. */
export default function setUp() {
  const folder = (process.env.DESKHAND_CACHE = mkdtempSync(join(tmpdir(), 'dh-cache-')));
  return () => rmSync(folder, { recursive: true, force: true });
}
