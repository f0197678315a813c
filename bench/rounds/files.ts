// Each round is a numbered folder. Each of its apps has NAME.ts, which starts and judges it, and NAME.steps.yaml.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Document, parse, visit } from 'yaml';
import { packagePath } from '../../src/core/package.ts';

const FOLDER = packagePath('bench/rounds');
const STEPS = '.steps.yaml';

export interface Entry {
  step: object;
  /** How its first try went, if it did not work. After a `mistake` of its writer's, `step` is the corrected one. */
  first?: 'failed' | 'wrong click' | 'mistake';
  /** Steps with coordinates that do its work, or undo the harm, if it fails. */
  byHand?: object[];
}

export const rounds = () => readdirSync(FOLDER).filter((name) => /^\d+$/.test(name));

/** Such as "1/fava". */
export const appsOf = (round: string) =>
  readdirSync(join(FOLDER, round))
    .filter((name) => name.endsWith(STEPS))
    .map((name) => `${round}/${name.slice(0, -STEPS.length)}`);

export const loadApp = (app: string) => import(join(FOLDER, `${app}.ts`));
export const hasSteps = (app: string) => existsSync(join(FOLDER, app + STEPS));
export const parseSteps = (text: string) => [parse(text, { schema: 'failsafe' })].flat();
export const readEntries = (app: string): Entry[] => parseSteps(readFileSync(join(FOLDER, app + STEPS), 'utf8'));

export function writeEntries(app: string, entries: Entry[]) {
  const document = new Document(entries, { schema: 'failsafe' });
  visit(document, {
    Map(_, node, path) {
      node.flow = path.length > 2;
    },
    Scalar(_, node) {
      if (/^$|[\n\t]/.test(String(node.value))) node.type = 'QUOTE_DOUBLE';
    },
  });
  writeFileSync(join(FOLDER, app + STEPS), document.toString({ lineWidth: 0, doubleQuotedAsJSON: true }));
}
