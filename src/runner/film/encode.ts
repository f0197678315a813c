import { grow, intersection, sameSize, union, whole, type Region, type Size } from '../../core/geometry.ts';
import { differences } from '../../image/difference.ts';
import { blackedOut, crop, type Frame } from '../../image/frame.ts';
import { encodeWebp, resize } from '../../image/image-file.ts';
import type { Shot } from './camera.ts';

/** What has changed since the picture before, in the pixels of the screen. */
export interface EncodedPatch {
  timeMs: number;
  region: Region;
  image: Buffer;
}

interface Take {
  shot: Shot;
  hidden: Region[];
}

const BYTES_PER_MS = 1_800_000 / 60_000; // A minute stays under 2 MB.
const MAX_WIDTH_PX = 1280;
const MARGIN_PX = 8; // Around a patch, so that its edge lies on what has not changed.
const KEPT_SHARE = 0.7; // Of the shots, in each further try to fit.
const MAX_READ_SHOTS = 80; // Each is read in full to find secrets.
const QUALITY = { usual: 50, low: 25 };

/** The film's pictures, in the size of its last. `secretsIn` is left out if there is nothing to hide. */
export async function encodeFilm(
  shots: readonly Shot[],
  durationMs: number,
  secretsIn?: (frame: Frame) => Promise<Region[]>,
): Promise<Size & { patches: EncodedPatch[] }> {
  const { width, height } = await shots.at(-1)!.unpack();
  let takes = secretsIn ? await withSecretsFound(shots, secretsIn) : shots.map((shot) => ({ shot, hidden: [] }));
  for (let quality = QUALITY.usual; ; quality = QUALITY.low) {
    const patches = await patchesOf(takes, { width, height }, quality);
    const bytes = patches.reduce((sum, { image }) => sum + image.length, 0);
    if (bytes <= BYTES_PER_MS * durationMs || takes.length <= 1) return { width, height, patches };
    if (quality === QUALITY.low) takes = longestShown(takes, ({ shot }) => shot, Math.floor(KEPT_SHARE * takes.length));
  }
}

/** A secret that is moving or fading may not be readable, so moving shots go, and each shot hides what its neighbours do. */
async function withSecretsFound(
  shots: readonly Shot[],
  secretsIn: (frame: Frame) => Promise<Region[]>,
): Promise<Take[]> {
  const still = longestShown(
    shots.filter(({ isMoving }) => !isMoving),
    (shot) => shot,
    MAX_READ_SHOTS,
  );
  const found: Region[][] = [];
  for (const shot of still) found.push(await secretsIn(await shot.unpack()));
  return still.map((shot, at) => ({ shot, hidden: found.slice(Math.max(0, at - 1), at + 2).flat() }));
}

/** In their order. The last is always among them. */
function longestShown<T>(items: readonly T[], shotOf: (item: T) => Shot, amount: number): T[] {
  const shownMs = items.map((item, at) =>
    items[at + 1] ? shotOf(items[at + 1]!).timeMs - shotOf(item).timeMs : Number.MAX_VALUE,
  );
  const kept = new Set([...items.keys()].sort((a, b) => shownMs[b]! - shownMs[a]!).slice(0, amount));
  return items.filter((_, at) => kept.has(at));
}

async function patchesOf(takes: readonly Take[], screen: Size, quality: number): Promise<EncodedPatch[]> {
  const shrink = Math.ceil(screen.width / MAX_WIDTH_PX);
  const size = { width: Math.round(screen.width / shrink), height: Math.round(screen.height / shrink) };
  const patches: EncodedPatch[] = [];
  let previous: Frame | undefined;
  for (const { shot, hidden } of takes) {
    const full = await shot.unpack();
    const covered = blackedOut(full, hidden);
    const frame = sameSize(full, size) ? covered : await resize(covered, size);
    const changes = previous ? differences(previous, frame) : [whole(frame)];
    if (changes.length === 0) continue;
    const part = intersection(grow(changes.reduce(union), MARGIN_PX), whole(frame));
    patches.push({
      timeMs: previous ? shot.timeMs : 0,
      region: { x: part.x * shrink, y: part.y * shrink, width: part.width * shrink, height: part.height * shrink },
      image: await encodeWebp(crop(frame, part), quality),
    });
    previous = frame;
  }
  return patches;
}
