// A real screen at another size and in other colours. There are few real screens, and the networks would learn them by heart.
import sharp from 'sharp';

const SCALES = { 1: [1, 1, 0.9, 1.15, 1.3], 2: [0.5, 0.55, 0.62, 0.75] }; // By the scale that a screen was taken at.

/** Every box of a truth, wherever it stands in it. */
const scaled = (truth, scale) =>
  JSON.parse(JSON.stringify(truth), (key, value) =>
    ['x', 'y', 'width', 'height'].includes(key) ? Math.round(value * scale) : value,
  );

export async function variantOf(frame, truth, random) {
  const scale = random.pick(SCALES[Math.round(truth.scale)]);
  const width = Math.round(frame.width * scale);
  const height = Math.round(frame.height * scale);
  const pixels = await sharp(frame.data, { raw: { width: frame.width, height: frame.height, channels: 4 } })
    .resize(width, height, { fit: 'fill', kernel: 'mitchell' })
    .raw()
    .toBuffer();
  // A backdrop darkens what it covers, so a screen that has one is not inverted.
  const isInverted = !truth.layers.some(({ dims }) => dims) && random.next() < 0.3;
  const gamma = 0.75 + 0.55 * random.next();
  const darkest = isInverted ? random.int(10, 45) : random.int(0, 15);
  const lightest = random.pick([255, 255, random.int(232, 255)]);
  const levels = Uint8Array.from({ length: 256 }, (_, level) => {
    const share = (level / 255) ** gamma;
    return Math.round(darkest + (lightest - darkest) * (isInverted ? 1 - share : share));
  });
  const [red, green, blue] = random.shuffle([0, 1, 2]);
  const data = new Uint8Array(pixels.length).fill(255);
  for (let at = 0; at < data.length; at += 4) {
    data[at] = levels[pixels[at + red]];
    data[at + 1] = levels[pixels[at + green]];
    data[at + 2] = levels[pixels[at + blue]];
  }
  return { frame: { width, height, data }, truth: scaled(truth, scale) };
}
