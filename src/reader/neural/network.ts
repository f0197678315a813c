import { readFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import type * as Onnx from 'onnxruntime-web';
import { parse } from 'yaml';
import { messageOf } from '../../core/errors.ts';
import { blankFrame, type Frame } from '../../image/frame.ts';
import { decode } from '../ctc.ts';
import { loadOnnx, type Runtime } from '../onnx.ts';
import { FILES, LINE_HEIGHT_PX } from './format.ts';

const MAX_THREADS = 4; // A line is too little work for more.
const CHANNELS = 3; // Blue, green and red, each from -1 to 1.

/** One way to read a line. `at` is a character's place, as a share of the line's width. */
export type Reading = { probability: number; characters: { sign: string; at: number }[] };

/** PP-OCR's recogniser on ONNX Runtime. */
export class Network {
  private constructor(
    readonly runtime: Runtime,
    private readonly onnx: typeof Onnx,
    private readonly session: Onnx.InferenceSession,
    /** By class. */
    readonly signs: string[],
  ) {}

  /** An error begins with the file that is at fault. */
  static async load(folder: string, wanted: Runtime): Promise<Network> {
    const { onnx, runtime } = await loadOnnx(wanted);
    const options = {
      intraOpNumThreads: Math.min(MAX_THREADS, availableParallelism()),
      extra: { session: { intra_op: { allow_spinning: '0' } } },
    };
    const from = <T>(file: string, open: (bytes: Buffer) => T | Promise<T>): Promise<T> =>
      readFile(join(folder, file))
        .then(open)
        .catch((error: unknown) => Promise.reject(new Error(`${file}: ${messageOf(error)}`)));
    const session = await from(FILES.recogniser, (bytes) => onnx.InferenceSession.create(bytes, options));
    const signs = ['', ...(await from(FILES.characters, signsIn)), ' '];
    const network = new Network(runtime, onnx, session, signs);
    await from(FILES.recogniser, () =>
      network.recognise(blankFrame({ width: LINE_HEIGHT_PX, height: LINE_HEIGHT_PX })),
    );
    return network;
  }

  /** The likeliest readings, best first. */
  async recognise(image: Frame): Promise<Reading[]> {
    const { data, dims } = await this.run(image);
    const [, steps = 0, classes] = dims;
    if (dims.length !== 3) throw new Error('It is no text recogniser.');
    if (classes !== this.signs.length)
      throw new Error(`It knows ${classes! - 2} characters, and ${FILES.characters} lists ${this.signs.length - 2}.`);
    return decode(data, classes).map(({ probability, characters }) => ({
      probability,
      characters: characters.map(({ index, step }) => ({
        sign: this.signs[index]!,
        at: (step + 0.5) / steps,
      })),
    }));
  }

  private async run({ data, width, height }: Frame): Promise<{ data: Float32Array; dims: readonly number[] }> {
    const { session } = this;
    const pixels = width * height;
    const planes = new Float32Array(CHANNELS * pixels);
    for (let plane = 0; plane < CHANNELS; plane++)
      for (let at = 0; at < pixels; at++) planes[plane * pixels + at] = (2 * data[4 * at + 2 - plane]!) / 255 - 1;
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
