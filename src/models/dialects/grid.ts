import { area, type Point, type Size } from '../../core/geometry.ts';

/** A place as the model names it. Only `toScreen` makes a Point of it. */
export interface ModelPoint {
  across: number;
  down: number;
}

/** How a model family cuts an image into tokens, and how it counts places in it. */
export interface Grid {
  /** One token's side, in pixels. */
  patch: number;
  coordinates: 'pixels' | 'thousandths';
}

export interface ModelImage {
  png: Buffer;
  /** The numbers that the model gives for the right and bottom edges. */
  extent: Size;
}

/** No known server resizes an image of this many whole patches. */
const MIN_TOKENS = 1024;
const MAX_TOKENS = 1280;

/** The size at which to send a screen. */
export function imageSize({ patch, coordinates }: Grid, screen: Size, maxWidth = Infinity): Size {
  const sizes: Size[] = [];
  for (let columns = 1; columns <= MAX_TOKENS; columns++) {
    const rows = Math.max(1, Math.round((columns * screen.height) / screen.width));
    if (columns * rows <= MAX_TOKENS) sizes.push({ width: columns * patch, height: rows * patch });
  }
  const untouched = sizes.filter((size) => area(size) >= MIN_TOKENS * patch * patch);
  // Some servers enlarge a smaller image. Thousandths stay true then, but every place in pixels would be wrong.
  const allowed = coordinates === 'pixels' && untouched.length > 0 ? untouched : sizes;
  return (
    allowed.findLast(({ width }) => width <= maxWidth) ?? allowed[0] ?? { width: patch, height: MAX_TOKENS * patch }
  );
}

export function tokensIn({ width, height }: Size, patch: number): number {
  return Math.round(width / patch) * Math.round(height / patch);
}

export function extentOf({ coordinates }: Grid, image: Size): Size {
  return coordinates === 'pixels' ? image : { width: 1000, height: 1000 };
}

export function toScreen({ across, down }: ModelPoint, extent: Size, screen: Size): Point {
  const scaled = (value: number, from: number, to: number): number =>
    value === from ? to - 1 : Math.round((value * to) / from);
  return { x: scaled(across, extent.width, screen.width), y: scaled(down, extent.height, screen.height) };
}
