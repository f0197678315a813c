import { pixelsOf, type Frame } from '../image/frame.ts';

const BINS = 8; // A channel. With many more, a faint shift of colour empties one and fills the next.
const SAMPLE_STRIDE = 97; // Pixels. It is prime, so that the samples do not line up in columns.
const histograms = new WeakMap<Frame, Float32Array>();

/** The share of the two frames' colours that they have in common, from 0 to 1. It can rule a match out, never in. */
export function histogramOverlap(a: Frame, b: Frame): number {
  const first = histogramOf(a);
  const second = histogramOf(b);
  return first.reduce((sum, share, bin) => sum + Math.min(share, second[bin]!), 0) / 3;
}

function histogramOf(frame: Frame): Float32Array {
  const known = histograms.get(frame);
  if (known) return known;
  const pixels = pixelsOf(frame);
  const levels = new Uint32Array(3 * 256);
  for (let index = 0; index < pixels.length; index += SAMPLE_STRIDE) {
    const pixel = pixels[index]!;
    levels[pixel & 255]!++;
    levels[256 + ((pixel >>> 8) & 255)]!++;
    levels[512 + ((pixel >>> 16) & 255)]!++;
  }
  const histogram = new Float32Array(3 * BINS);
  const samples = Math.ceil(pixels.length / SAMPLE_STRIDE);
  levels.forEach((amount, index) => {
    // Each level is shared between its two nearest bins, so that a flat background has no edge to fall over.
    const position = (index >> 8) * BINS + ((index & 255) / 255.01) * (BINS - 1);
    const bin = Math.floor(position);
    const part = position % 1;
    histogram[bin]! += (amount * (1 - part)) / samples;
    histogram[bin + 1]! += (amount * part) / samples;
  });
  histograms.set(frame, histogram);
  return histogram;
}
