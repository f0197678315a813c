import { existsSync } from 'node:fs';
import { DeskhandError } from '../core/errors.ts';
import { differencesFromLock, readFileSet, type FileSet } from '../core/locked-files.ts';
import { didYouMean } from '../core/names.ts';

export const SKILLS = 'skills';
export const SKILLS_LOCK = 'skills.lock.json';

/** With the playbook's notes, a screenshot and the history, this much fits the navigator's context. */
const MAX_CHARACTERS = 6000;
const LAYOUT = /^[^/]+\/(skill|references\/[^/]+)\.md$/i;

/** What people have written down about each service, for the navigator to read. It permits nothing. */
export class Skills {
  private readonly byPath: FileSet;

  constructor(readonly files: FileSet) {
    this.byPath = new Map([...files].map(([path, text]) => [path.toLowerCase(), text.trim()]));
  }

  /** The project's, whatever their lock says. */
  static unchecked(): Skills {
    const files = readFileSet(SKILLS);
    const stray = [...files.keys()].find((path) => path.includes('/') && !LAYOUT.test(path));
    if (!stray) return new Skills(files);
    const problem = 'No step can read this file. A skill is SERVICE/SKILL.md and SERVICE/references/NAME.md. Move it.';
    throw new DeskhandError('BAD_FILE', problem, { file: `${SKILLS}/${stray}`, line: 1, column: 1 });
  }

  static load(): Skills {
    const breaches = existsSync(SKILLS_LOCK) ? differencesFromLock(readFileSet(SKILLS), SKILLS_LOCK) : [];
    const skills = Skills.unchecked();
    if (breaches.length === 0) return skills;
    const lines = breaches.map((breach) => `${SKILLS}/${breach}.`);
    throw new DeskhandError(
      'LOCK_BROKEN',
      ['The skills do not match their lock.', ...lines, 'Review them, then run: deskhand skills lock'].join('\n'),
      { file: SKILLS_LOCK, line: 1, column: 1 },
    );
  }

  /** The service's core file, and the references that a step names. */
  knowledge(service: string, references: readonly string[] = []): string {
    const folder = `${service.toLowerCase()}/references/`;
    const known = [...this.byPath.keys()]
      .filter((path) => path.startsWith(folder))
      .map((path) => path.slice(folder.length, -3));
    const texts = references.map((written) => {
      const name = written.replace(/\.md$/i, '');
      const text = this.byPath.get(`${folder}${name.toLowerCase()}.md`);
      if (text !== undefined) return text;
      const remedy = didYouMean(name, known) || ' Write it, or remove it from "references".';
      throw new DeskhandError('BAD_FILE', `There is no ${SKILLS}/${service}/references/${name}.md.${remedy}`);
    });
    const all = [this.byPath.get(`${service.toLowerCase()}/skill.md`), ...texts].filter(Boolean).join('\n\n');
    if (all.length <= MAX_CHARACTERS) return all;
    throw new DeskhandError(
      'BAD_FILE',
      `${[`${SKILLS}/${service}/SKILL.md`, ...references].join(' with ')} has ${all.length} characters, and the navigator has room for ${MAX_CHARACTERS}. Move parts to references that other steps name.`,
    );
  }
}
