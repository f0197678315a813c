import { existsSync } from 'node:fs';
import { DeskhandError } from '../core/errors.ts';
import { saveFile } from '../core/files.ts';
import { formatLock } from '../core/locked-files.ts';
import { count } from '../core/names.ts';
import { builtInPrompts } from '../models/prompts.ts';
import { Skills, SKILLS, SKILLS_LOCK } from '../playbook/skills.ts';
import { printTable } from './print.ts';

export async function lock(): Promise<void> {
  const { files } = Skills.unchecked();
  if (files.size === 0 && !existsSync(SKILLS_LOCK))
    throw new DeskhandError('BAD_OPTION', `There is nothing to lock. Write ${SKILLS}/SERVICE/SKILL.md first.`);
  await saveFile(SKILLS_LOCK, formatLock(files));
  console.log(`Locked ${count(files.size, 'file')} in ${SKILLS_LOCK}.`);
}

export function list(): void {
  const rows = [...Skills.load().files].map(([path, text]) => [`${SKILLS}/${path}`, count(text.length, 'character')]);
  if (rows.length > 0) printTable(rows);
  const unlocked =
    rows.length > 0 ? 'They are not locked. To lock them, run: deskhand skills lock' : 'There are no skills.';
  console.log(existsSync(SKILLS_LOCK) ? `They match ${SKILLS_LOCK}.` : unlocked);
  console.log(`The ${builtInPrompts().size} built-in prompts match their lock.`);
}
