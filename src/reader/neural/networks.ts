import { readFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import type * as Onnx from 'onnxruntime-web';
import { parse } from 'yaml';
import { messageOf } from '../../core/errors.ts';
import { grow, type Region } from '../../core/geometry.ts';
import type { EdgeRun } from '../../image/edges.ts';
import { blankFrame, type Frame } from '../../image/frame.ts';
import { connect, type Shape } from '../../image/shapes.ts';
import { decode } from './ctc.ts';
import { DETECTOR_GRID_PX, FILES, LINE_HEIGHT_PX } from './format.ts';

const MAX_THREADS = 4; // A line is too little work for more.
const TEXT_PROBABILITY = { pixel: 0.3, line: 0.6 }; // Of one pixel, and the mean of a line. As the detector's makers set them.
const CORE = { minPx: 3, unclipRatio: 1.4 }; // The detector marks only the core of a line, which has to be widened again.
/** What each network's input was normalised with in training, for blue, green and red. */
const NORMS = {
  detector: { means: [0.485, 0.456, 0.406], deviations: [0.229, 0.224, 0.225] },
  recogniser: { means: [0.5, 0.5, 0.5], deviations: [0.5, 0.5, 0.5] },
};

export type Runtime = 'native' | 'WebAssembly';
/** One way to read a line. `at` is a character's place, as a share of the line's width. */
export type Reading = { probability: number; characters: { sign: string; at: number; probability: number }[] };

/** PP-OCR's detector and recogniser on ONNX Runtime. */
export class Networks {
  private constructor(
    readonly runtime: Runtime,
    private readonly onnx: typeof Onnx,
    private readonly sessions: Record<keyof typeof NORMS, Onnx.InferenceSession>,
    /** By class. */
    readonly signs: string[],
  ) {}

  /** An error begins with the file that is at fault. */
  static async load(folder: string): Promise<Networks> {
    // npm leaves the native build out where its install script fails.
    const nativeName: string = 'onnxruntime-node';
    const native = (await import(nativeName).catch(() => undefined)) as typeof Onnx | undefined;
    const onnx = native ?? (await import('onnxruntime-web'));
    const options = {
      intraOpNumThreads: Math.min(MAX_THREADS, availableParallelism()),
      extra: { session: { intra_op: { allow_spinning: '0' } } },
    };
    const from = <T>(file: string, open: (bytes: Buffer) => T | Promise<T>): Promise<T> =>
      readFile(join(folder, file))
        .then(open)
        .catch((error: unknown) => Promise.reject(new Error(`${file}: ${messageOf(error)}`)));
    const session = (file: string): Promise<Onnx.InferenceSession> =>
      from(file, (bytes) => onnx.InferenceSession.create(bytes, options));
    const sessions = { detector: await session(FILES.detector), recogniser: await session(FILES.recogniser) };
    const networks = new Networks(native ? 'native' : 'WebAssembly', onnx, sessions, [
      '',
      ...(await from(FILES.characters, signsIn)),
      ' ',
    ]);
    await from(FILES.detector, () =>
      networks.detect(blankFrame({ width: DETECTOR_GRID_PX, height: DETECTOR_GRID_PX })),
    );
    await from(FILES.recogniser, () =>
      networks.recognise(blankFrame({ width: LINE_HEIGHT_PX, height: LINE_HEIGHT_PX })),
    );
    return networks;
  }

  async detect(image: Frame): Promise<Region[]> {
    const { data, dims } = await this.run('detector', image);
    if (dims.join() !== `1,1,${image.height},${image.width}`) throw new Error('It is no text detector.');
    const runs: EdgeRun[] = [];
    for (let y = 0; y < image.height; y++)
      for (let x = 0; x < image.width; x++) {
        if (data[y * image.width + x]! < TEXT_PROBABILITY.pixel) continue;
        const last = runs.at(-1);
        if (last?.y === y && last.end === x) last.end++;
        else runs.push({ y, start: x, end: x + 1 });
      }
    const meanOf = ({ runs: own }: Shape): number => {
      const all = own.flatMap(({ y, start, end }) => [
        ...data.subarray(y * image.width + start, y * image.width + end),
      ]);
      return all.reduce((sum, each) => sum + each) / all.length;
    };
    return connect(runs)
      .filter((core) => meanOf(core) >= TEXT_PROBABILITY.line)
      .filter(({ width, height }) => Math.min(width, height) >= CORE.minPx)
      .map((core) =>
        grow(core, Math.round((CORE.unclipRatio * core.width * core.height) / (2 * (core.width + core.height)))),
      );
  }

  /** The likeliest readings, best first. */
  async recognise(image: Frame): Promise<Reading[]> {
    const { data, dims } = await this.run('recogniser', image);
    const [, steps = 0, classes] = dims;
    if (dims.length !== 3) throw new Error('It is no text recogniser.');
    if (classes !== this.signs.length)
      throw new Error(`It knows ${classes! - 2} characters, and ${FILES.characters} lists ${this.signs.length - 2}.`);
    return decode(data, classes).map(({ probability, characters }) => ({
      probability,
      characters: characters.map(({ index, step, probability: own }) => ({
        sign: this.signs[index]!,
        at: (step + 0.5) / steps,
        probability: own,
      })),
    }));
  }

  private async run(
    network: keyof typeof NORMS,
    { data, width, height }: Frame,
  ): Promise<{ data: Float32Array; dims: readonly number[] }> {
    const session = this.sessions[network];
    const { means, deviations } = NORMS[network];
    const pixels = width * height;
    const planes = new Float32Array(3 * pixels);
    for (let plane = 0; plane < means.length; plane++)
      for (let at = 0; at < pixels; at++)
        planes[plane * pixels + at] = (data[4 * at + 2 - plane]! / 255 - means[plane]!) / deviations[plane]!;
    const outputs = await session.run({
      [session.inputNames[0]!]: new this.onnx.Tensor('float32', planes, [1, 3, height, width]),
    });
    const output = outputs[session.outputNames[0]!]!;
    return { data: output.data as Float32Array, dims: output.dims };
  }
}

function signsIn(bytes: Buffer): string[] {
  const settings = parse(bytes.toString(), { schema: 'failsafe' }) as {
    PostProcess?: { character_dict?: unknown };
  } | null;
  const signs = settings?.PostProcess?.character_dict;
  if (!Array.isArray(signs)) throw new Error('It has no list under PostProcess.character_dict.');
  return signs as string[];
}
