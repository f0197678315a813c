import type { Size } from '../../core/geometry.ts';

const SMALLEST_POINTS = { width: 1024, height: 640 }; // Many apps and pages change their layout on less.

/** Lume's display has 220 pixels to the inch, so macOS may draw everything at twice the size. */
export function crampedDesktop(pixels: Size, points: Size): string | undefined {
  const isRoomy = points.width >= SMALLEST_POINTS.width && points.height >= SMALLEST_POINTS.height;
  if (isRoomy || points.width >= pixels.width) return undefined;
  const problem = `macOS draws this screen at 2x, which leaves apps ${points.width}x${points.height} points.`;
  const larger = `display: ${2 * pixels.width}x${2 * pixels.height}`;
  return `${problem} For ${pixels.width}x${pixels.height} points, write "${larger}" and run "deskhand vm setup".`;
}
