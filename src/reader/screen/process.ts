import type { InferenceSession } from 'onnxruntime-web';
import { grow, intersection, whole, type Region } from '../../core/geometry.ts';
import { offer } from '../../core/subprocess.ts';
import { tuneV8 } from '../../core/v8-flags.ts';
import type { Frame } from '../../image/frame.ts';
import { INK_LEVELS, inkOf } from '../../image/ink.ts';
import { loadOnnx, type Runtime } from '../onnx.ts';
import { PICTURE_HEIGHT, pictureOf, type Picture } from './picture.ts';
import type { Reading } from '../recogniser.ts';
import { meanOf, probabilityOf } from './mean.ts';
import { readingOf } from './decode.ts';
import type { Weights } from './weights.ts';

/** A line, and the part of the screen around it. */
export interface Clipping {
  around: Frame;
  line: Region;
}

const SURE_PROBABILITY = 0.95; // Of a whole line.
const ROOM_HEIGHTS = 0.06; // Above and below. It is enough for the network to make other mistakes.
const BAND_SHARE = 0.85; // Of a line's height. Words that take up less are read better by themselves.

const SESSION = {
  // A line is too little work to share between threads.
  intraOpNumThreads: 1,
  // Without this, sums of 8-bit products overflow on older Intel processors.
  extra: { session: { x64quantprecision: '1' } },
};

let network: { run: (picture: Picture) => Promise<InferenceSession.ReturnType>; signs: string[] };

export const functions = offer({
  async load({ bytes, signs }: Weights, wanted: Runtime): Promise<void> {
    tuneV8();
    const { onnx } = await loadOnnx(wanted);
    onnx.env.wasm.numThreads = SESSION.intraOpNumThreads;
    const session = await onnx.InferenceSession.create(bytes, SESSION);
    network = {
      run: ({ levels, width }) =>
        session.run({ picture: new onnx.Tensor('float32', levels, [1, 1, PICTURE_HEIGHT, width]) }),
      signs,
    };
  },
  async read(clippings: Clipping[]): Promise<Reading[]> {
    const readings: Reading[] = [];
    for (const { around, line } of clippings) {
      readings.push(await readLine(around, line));
    }
    return readings;
  },
});

/** A line that is unsure is read again: without the height that an icon adds, or else with a little more room. */
async function readLine(frame: Frame, line: Region): Promise<Reading> {
  const first = await readBox(frame, line);
  if (first.stretches.length === 0 || probabilityOf(first) >= SURE_PROBABILITY) return first;
  const roomier = intersection(grow(line, 0, Math.ceil(ROOM_HEIGHTS * line.height)), whole(frame));
  const second = await readBox(frame, bandOfWords(frame, line, first) ?? roomier);
  return meanOf(first, second) ?? (probabilityOf(second) > probabilityOf(first) ? second : first);
}

async function readBox(frame: Frame, box: Region): Promise<Reading> {
  const picture = pictureOf(frame, box);
  const { classes, marks } = await network.run(picture);
  const answer = { classes: classes!.data as Float32Array, marks: marks!.data as Float32Array };
  return readingOf(answer, network.signs, picture.columnAt);
}

/** The rows that a line's words take up, if an icon or a caret has made the line much taller than they are. */
function bandOfWords(frame: Frame, line: Region, { stretches }: Reading): Region | undefined {
  const words = stretches.flatMap(([best]) => best!.words);
  if (words.length === 0) return undefined;
  const { start } = words[0]!;
  const { width, strength } = inkOf(frame, {
    ...line,
    x: line.x + start,
    width: Math.max(1, words.at(-1)!.end - start),
  });
  const top = Math.floor(strength.findIndex((level) => level > INK_LEVELS.weak) / width) - 1;
  const height = Math.floor(strength.findLastIndex((level) => level > INK_LEVELS.weak) / width) + 1 - top;
  return height > 2 && height < BAND_SHARE * line.height ? { ...line, y: line.y + top, height } : undefined;
}
