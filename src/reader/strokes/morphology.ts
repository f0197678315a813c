import type * as OpenCv from '@techstark/opencv-js';
import { createRequire } from 'node:module';
import type { Region, Size } from '../../core/geometry.ts';
import type { Frame } from '../../image/frame.ts';

const STROKE_PX = 11; // Anything thicker is background at this scale: a panel, an icon's plate, a band of wallpaper.
export const RULE_PX = { across: 41, down: 39 }; // No stroke of a letter is this long at this scale.
const PEAK = { reachPx: 9, share: 0.42 }; // A stroke has this share of the strongest ink near it. The rest is smoothing.
const MIN_LEVELS = 7; // Of 255, at the limit of what a person can make out.

/** The strokes of one polarity at one scale. Each picture has a byte a pixel. */
export interface Strokes extends Size {
  scale: number;
  isLight: boolean;
  grey: Uint8Array;
  /** How far each pixel stands out from the background around it, with straight lines taken away. */
  strength: Uint8Array;
  /** The upright lines that were taken away. */
  dividers: Uint8Array;
  pieces: Region[];
}

/** Its own types leave these as `any`. */
type Constant =
  | ('COLOR_RGBA2GRAY' | 'INTER_AREA' | 'CV_8UC4' | 'CV_32S')
  | `MORPH_${'RECT' | 'TOPHAT' | 'BLACKHAT' | 'OPEN' | 'DILATE'}`;
const cv = createRequire(import.meta.url)('@techstark/opencv-js') as Omit<typeof OpenCv, Constant> &
  Record<Constant, number>;
// The module is a thenable that resolves to itself, so awaiting it would never end.
const loaded = new Promise<void>((resolve) => (cv.onRuntimeInitialized = () => resolve()));

/** Dark strokes and light ones, in the frame reduced by each of `scales`. */
export async function strokesIn(frame: Frame, scales: readonly number[]): Promise<Strokes[]> {
  await loaded;
  return withMats((mat) => {
    const colour = mat(new cv.Mat(frame.height, frame.width, cv.CV_8UC4));
    const grey = mat();
    colour.data.set(frame.data);
    cv.cvtColor(colour, grey, cv.COLOR_RGBA2GRAY);
    return scales
      .filter((scale) => Math.min(frame.width, frame.height) > scale * STROKE_PX)
      .flatMap((scale) => {
        const reduced = mat();
        const size = new cv.Size(Math.floor(frame.width / scale), Math.floor(frame.height / scale));
        const even = mat(grey.roi(new cv.Rect(0, 0, size.width * scale, size.height * scale)));
        cv.resize(even, reduced, size, 0, 0, cv.INTER_AREA);
        return [false, true].map((isLight) => ({ ...strokesOf(reduced, isLight), scale, isLight }));
      });
  });
}

function strokesOf(grey: OpenCv.Mat, isLight: boolean): Omit<Strokes, 'scale' | 'isLight'> {
  return withMats((mat) => {
    const morph = (source: OpenCv.Mat, operation: number, width: number, height: number): OpenCv.Mat => {
      const result = mat();
      cv.morphologyEx(
        source,
        result,
        operation,
        mat(cv.getStructuringElement(cv.MORPH_RECT, new cv.Size(width, height))),
      );
      return result;
    };
    const strength = morph(grey, isLight ? cv.MORPH_TOPHAT : cv.MORPH_BLACKHAT, STROKE_PX, STROKE_PX);
    const dividers = morph(strength, cv.MORPH_OPEN, 1, RULE_PX.down);
    const rules = morph(strength, cv.MORPH_OPEN, RULE_PX.across, 1);
    cv.max(rules, dividers, rules);
    cv.subtract(strength, rules, strength);
    const mask = morph(strength, cv.MORPH_DILATE, PEAK.reachPx, PEAK.reachPx);
    const stats = mat();
    const levels = strength.data;
    const peaks = mask.data;
    for (let at = 0; at < peaks.length; at++)
      peaks[at] = +(levels[at]! >= MIN_LEVELS && levels[at]! > PEAK.share * peaks[at]!);
    const count = cv.connectedComponentsWithStats(mask, mat(), stats, mat(), 8, cv.CV_32S);
    const table = stats.data32S;
    const pieces = Array.from({ length: count - 1 }, (_, index) => {
      const [x = 0, y = 0, width = 0, height = 0] = table.subarray((index + 1) * stats.cols, (index + 2) * stats.cols);
      return { x, y, width, height };
    });
    const pictures = { grey: grey.data.slice(), strength: strength.data.slice(), dividers: dividers.data.slice() };
    return { width: grey.cols, height: grey.rows, pieces, ...pictures };
  });
}

/** OpenCV's memory is not collected, so each Mat that goes through `mat` is freed afterwards. */
function withMats<T>(work: (mat: (given?: OpenCv.Mat) => OpenCv.Mat) => T): T {
  const mats: OpenCv.Mat[] = [];
  try {
    return work((given = new cv.Mat()) => (mats.push(given), given));
  } finally {
    for (const each of mats) each.delete();
  }
}
