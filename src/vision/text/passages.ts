import { bottom, overlapX, right, sameRow, type Region } from '../../core/geometry.ts';

/** The line that carries on where `line` ends: after a wide space, or wrapped below it. */
export function continuationOf(line: Region, lines: readonly Region[]): Region | undefined {
  const alike = lines.filter(
    (other) => other !== line && Math.max(other.height / line.height, line.height / other.height) < 1.8,
  );
  const beside = alike
    .filter((other) => sameRow(line, other) && other.x >= right(line) - 1)
    .sort((a, b) => a.x - b.x)
    .find((other) => other.x - right(line) <= 1.6 * Math.max(line.height, other.height));
  if (beside || line.width < 5 * line.height) return beside;
  return alike
    .filter((other) => other.y > line.y + line.height / 2 && other.y - bottom(line) <= 0.9 * line.height)
    .filter((other) => overlapX(line, other) > 0 && other.width < 1.5 * line.width)
    .sort((a, b) => a.x - b.x)[0];
}
