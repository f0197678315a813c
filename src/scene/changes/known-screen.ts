import { sameSize, type Region } from '../../core/geometry.ts';
import { TILE_PX, tilesIn, type Tiles } from '../../image/tiles.ts';

const OTHER_TEXT = { levels: 20, share: 0.25 }; // A clock or an id: as dark as it was, and little of what has changed.
const TABS_SHARE = 0.06; // Of the screen's height. A browser's tab shows that its page is still loading.

/** The hash, level and flatness of a tile, or nothing for one that showed a secret. */
type Tile = [hash: number, level: number, flat: number] | undefined;

/** What an input changed on screen, once the app had come to rest. */
export interface KnownScreen {
  width: number;
  height: number;
  changed: Map<number, Tile>;
}

/** Nothing if the input left no trace, since then the screen cannot show that the app has dealt with it. */
export function knownScreenOf(before: Tiles, after: Tiles, secrets: readonly Region[] = []): KnownScreen | undefined {
  if (!sameSize(before, after)) return undefined;
  const [old, { hashes, levels, flat }] = [before.hashes, after];
  const hidden = new Set(secrets.flatMap((region) => tilesIn(after, region)));
  const changed = [...hashes.keys()].filter((tile) => hashes[tile] !== old[tile]);
  if (changed.every((tile) => hidden.has(tile))) return undefined;
  const tileAt = (tile: number): Tile => (hidden.has(tile) ? undefined : [hashes[tile]!, levels[tile]!, flat[tile]!]);
  return { width: after.width, height: after.height, changed: new Map(changed.map((tile) => [tile, tileAt(tile)])) };
}

/**
 * Whether the input has changed what it changed then, and in the same way. Unless it must be `exact`, a little text may
 * stand where other text stood. Nothing may be missing, and nothing may have come besides.
 */
export function isKnownScreen(known: KnownScreen, old: Tiles, now: Tiles, exact: boolean): boolean {
  if (!sameSize(known, now) || !sameSize(old, now)) return false;
  const { columns, hashes, levels, flat } = now;
  const inTabs = columns * Math.floor((TABS_SHARE * now.height) / TILE_PX.height);
  let [same, other] = [0, 0];
  for (let tile = 0; tile < hashes.length; tile++) {
    const hasChanged = hashes[tile] !== old.hashes[tile];
    if (!hasChanged && !known.changed.has(tile)) continue;
    const then = known.changed.has(tile)
      ? known.changed.get(tile)
      : [old.hashes[tile], old.levels[tile], old.flat[tile]];
    if (then?.[0] === hashes[tile]) {
      same += +hasChanged;
      continue;
    }
    const isOtherText = !flat[tile] && (!then || (!then[2] && Math.abs(then[1]! - levels[tile]!) <= OTHER_TEXT.levels));
    if (exact || !isOtherText || tile < inTabs) return false;
    other++;
  }
  return same > 0 && other <= OTHER_TEXT.share * same;
}
