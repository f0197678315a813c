import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Cache } from '../core/cache.ts';
import { DeskhandError, messageOf } from '../core/errors.ts';
import { displayPath } from '../core/files.ts';
import type { Progress } from '../core/progress.ts';
import type { ReaderConfig } from '../language/models-config.ts';
import { FILES } from '../reader/neural/format.ts';
import type { Reader } from '../reader/reader.ts';
import { createNeuralReader, createReader, type NeuralReader } from '../reader/readers.ts';
import { statePath } from '../vm/host.ts';
import { download, isPinned, type PinnedFile } from './download.ts';
import type { PullProgress } from './pull.ts';

const RECOGNISER = 'PaddlePaddle/PP-OCRv6_small_rec_onnx/resolve/b8f84f0b80c529de40b4fbb3544b84fa7233a513';
const PINS: [file: string, onHub: string, bytes: number, sha256: string][] = [
  [
    FILES.recogniser,
    `${RECOGNISER}/inference.onnx`,
    21_159_378,
    '5435fd747c9e0efe15a96d0b378d5bd157e9492ed8fd80edf08f30d02fa24634',
  ],
  [
    FILES.characters,
    `${RECOGNISER}/inference.yml`,
    150_579,
    'ab078671bb49f06228eadccd34f1bb501e157f7a047095ffb943ba81512c77d1',
  ],
];
const PULL = 'Run: deskhand models pull';

export const readerFolder = ({ dir }: ReaderConfig): string => dir ?? statePath('readers', 'PP-OCRv6-small');

function hubFiles(config: ReaderConfig): (PinnedFile & { path: string })[] {
  const hub = (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/$/, '');
  return PINS.map(([file, onHub, bytes, sha256]) => ({
    path: join(readerFolder(config), file),
    url: `${hub}/${onHub}`,
    bytes,
    sha256,
  }));
}

/** The configured reader, loaded and tried, or else the built-in one. */
export const openReader = async (config: ReaderConfig | undefined, cache?: Cache): Promise<Reader> =>
  config ? openNeuralReader(config, cache) : createReader(cache);

export async function openNeuralReader(config: ReaderConfig, cache?: Cache): Promise<NeuralReader> {
  const folder = readerFolder(config);
  const remedy = config.dir
    ? `It needs ${Object.values(FILES).join(', ')} of PP-OCR. Or remove "dir", and run: deskhand models pull`
    : PULL;
  const refuse = (problem: string): never => {
    throw new DeskhandError(
      'MODEL_MISSING',
      `The reader in ${displayPath(folder)} ${problem}\n${remedy}`,
      config.position,
    );
  };
  const missing = Object.values(FILES).filter((file) => !existsSync(join(folder, file)));
  if (missing.length > 0) refuse(existsSync(folder) ? `has no ${missing.join(' and no ')}.` : 'is not there.');
  for (const file of config.dir ? [] : hubFiles(config))
    if (!(await isPinned(file.path, file))) refuse(`has a damaged file, ${displayPath(file.path)}.`);
  return createNeuralReader(folder, cache).catch((error: unknown) => refuse(`cannot be used. ${messageOf(error)}`));
}

export async function pullReader(
  config: ReaderConfig,
  progress: Progress,
  show: (state: PullProgress) => void,
): Promise<void> {
  const files = config.dir ? [] : hubFiles(config);
  const total = files.reduce((sum, { bytes }) => sum + bytes, 0);
  let before = 0;
  for (const file of files) {
    await download(file, file.path, progress, (bytes) =>
      show({ status: 'downloading', completed: before + bytes, total }),
    );
    before += file.bytes;
  }
  await (await openNeuralReader(config)).close();
}
