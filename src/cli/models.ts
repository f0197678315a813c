import { existsSync } from 'node:fs';
import { DeskhandError } from '../core/errors.ts';
import { displayPath, saveFile } from '../core/files.ts';
import { GB, gigabytes, MB } from '../core/names.ts';
import type { Progress } from '../core/progress.ts';
import { checkModelsAndMemory } from '../doctor/models.ts';
import { parseModelsConfig, ROLES, type ModelsConfig, type Role, type RoleConfig } from '../language/models-config.ts';
import { readSource } from '../language/yaml-tree.ts';
import { inspectModel } from '../models/inspect.ts';
import { presetFor, presetSource, type Preset } from '../models/presets.ts';
import { pullModel, type PullProgress } from '../models/pull.ts';
import { pullReader, readerFolder } from '../models/reader.ts';
import { loadDesktopConfig, loadModelsConfig, MODELS_FILES, type DesktopChoice } from '../runner/project.ts';
import { memoryOf } from '../vm/providers.ts';
import { withCheckup } from './checkup.ts';
import { interruptibleProgress } from './interrupt.ts';
import { BAR_PARTS, progressBar } from './print.ts';

export interface Flags extends DesktopChoice {
  models?: string;
  json?: boolean;
}

export const hasRoles = (config: ModelsConfig): boolean => ROLES.some((role) => config[role]);
export const NO_ROLES =
  'No model is configured. To choose three for this machine and get them, run: deskhand models pull';

export async function status(flags: Flags): Promise<void> {
  const config = await loadModelsConfig(flags.models);
  const progress = interruptibleProgress();
  const desktopBytes = await memoryOf(await loadDesktopConfig(flags), process.env, progress);
  await withCheckup(flags.json, hasRoles(config) ? 'To try them out, run: deskhand models test' : NO_ROLES, (checkup) =>
    checkModelsAndMemory(checkup, config, desktopBytes, progress),
  );
}

export async function pull({ models: given, preset }: Flags & { preset?: string }): Promise<void> {
  const path = given ?? MODELS_FILES.find((file) => existsSync(file)) ?? MODELS_FILES[0]!;
  const isConfigured = existsSync(path) && hasRoles(await loadModelsConfig(path));
  if (isConfigured && preset)
    throw new DeskhandError('BAD_OPTION', `${path} names models already. Remove them, or give --models a new file.`);
  // Someone who has set only the reader wants no gigabytes of other models.
  const wantsReaderAlone = !preset && existsSync(path) && !!(await loadModelsConfig(path)).reader;
  if (!isConfigured && !wantsReaderAlone) await writePreset(path, preset ? (Number(preset) as Preset) : presetFor());
  const config = await loadModelsConfig(path);
  const progress = interruptibleProgress();
  if (config.reader) {
    await pullReader(config.reader, progress, progressLines(`reader: ${config.reader.engine}`));
    console.log(`reader: ${config.reader.engine} is there, in ${displayPath(readerFolder(config.reader))}.`);
  }
  if (!hasRoles(config)) return console.log('\nFor the three other models, run this again with --preset 16, 32 or 64.');
  for (const role of ROLES) if (config[role]) await provide(role, config[role], progress);
  console.log(`\nNext: deskhand models test${given ? ` --models ${given}` : ''}`);
}

/** A file that names no model keeps all that it holds. */
async function writePreset(path: string, preset: Preset): Promise<void> {
  const source = await presetSource(preset);
  const own = existsSync(path) ? await readSource(path) : '';
  const joined = own.trim() ? `${own.trimEnd()}\n\n${source.replace(/^version:.*\n/m, '')}` : source;
  parseModelsConfig(joined, path);
  await saveFile(path, joined);
  console.log(`Wrote ${path}:\n${source.replace(/^(?=.)/gm, '  ')}`);
}

async function provide(role: Role, config: RoleConfig, progress: Progress): Promise<void> {
  const label = `${role}: ${config.model}`;
  if (config.api === 'openai')
    return console.log(`${label} is for its own server to get. Start that at ${config.url.origin}, with this model.`);
  if (!(await inspectModel(config, progress)).present) await pullModel(config, progress, progressLines(label));
  console.log(`${label} is there.`);
}

/** A line for each stage and each twentieth of the download. In a terminal, a bar grows on one line. */
const IN_GIGABYTES_FROM_BYTES = GB / 10; // Less would show as 0.0 GB.

function progressLines(label: string): (state: PullProgress) => void {
  let last: string | undefined;
  return ({ status, completed, total }) => {
    const parts = status === 'downloading' && total > 0 ? Math.floor((BAR_PARTS * completed) / total) : undefined;
    const size = total < IN_GIGABYTES_FROM_BYTES ? `${Math.round(total / MB)} MB` : gigabytes(total);
    const bar = progressBar(parts ?? 0);
    const line = `${label}, ${status}${parts === undefined ? '' : ` ${(100 * parts) / BAR_PARTS}% of ${size} ${bar}`}`;
    if (line === last) return;
    const overLast = process.stdout.isTTY && last?.endsWith(']') && parts !== undefined ? '\x1b[1A\x1b[2K' : '';
    console.log(overLast + (last = line));
  };
}
