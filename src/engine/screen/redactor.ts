import { contains, encloses, grow, overlaps, sameSize, whole, type Point, type Region } from '../../core/geometry.ts';
import { Progress } from '../../core/progress.ts';
import type { Secrets } from '../../core/secrets.ts';
import { blackedOut, type Frame } from '../../image/frame.ts';
import { inkOf, type Ink } from '../../image/ink.ts';
import { layoutOf } from '../../reader/layout.ts';
import type { Reader } from '../../reader/reader.ts';
import { linesOn } from '../../reader/reader.ts';
import { changesBetween } from '../../scene/changes/effect.ts';

const MAX_NEW_LINES = 4; // Typing that brings more has brought a new page.
const MIN_PART_CHARACTERS = 12; // A shorter part of a secret may be a label, as "Password" is of "Password1234".
const INK_LEVELS = 110; // Of 255. Weaker pixels are the smoothing around a letter.
const SAME_INK_SHARE = 0.7; // Of their ink, which two pictures of the same letters have in common.
const FIELD_REACH_PX = { x: 400, y: 12 }; // How far from the click a field's text can begin.

/** Blacks secrets out of every frame that is stored or shown to a model. It lasts as long as its desktop. */
export class Redactor {
  /** Whether a secret has been typed on this desktop. */
  hasSeenSecret = false;
  private readonly typed: { box: Region; ink: Ink }[] = [];

  constructor(
    private readonly reader: Reader,
    private readonly secrets: Secrets,
  ) {}

  /** What showed up while a secret was typed is taken for it, whether or not the reader can make it out. */
  noteTyping(before: Frame, after: Frame, animations: readonly Region[], clicked: Point | undefined): void {
    this.hasSeenSecret = true;
    if (!sameSize(before, after)) return;
    const changes = changesBetween(before, after, animations);
    const fresh = layoutOf(after)
      .lines.filter((line) => changes.some((region) => overlaps(region, line)))
      .map((box) => ({ box, ink: inkOf(after, box) }))
      // A button that the typing enables has the same letters in other colours.
      .filter(({ box, ink }) => shareInked(ink, inkOf(before, box)) < SAME_INK_SHARE);
    const isByClick = ({ box }: { box: Region }): boolean =>
      !!clicked && contains(grow(box, FIELD_REACH_PX.x, FIELD_REACH_PX.y), clicked);
    this.typed.push(...(fresh.length <= MAX_NEW_LINES ? fresh : fresh.filter(isByClick)));
  }

  /** The same object if there is nothing to hide. */
  async redact(frame: Frame, hidden = this.secrets): Promise<Frame> {
    return blackedOut(frame, await this.regionsIn(frame, whole(frame), hidden));
  }

  async regionsIn(frame: Frame, within: Region, hidden = this.secrets): Promise<Region[]> {
    if (hidden.isEmpty) return [];
    // A half-typed secret counts too, since all of its ink is part of the whole one's.
    const standing = this.typed.filter(
      ({ box, ink }) => encloses(whole(frame), box) && shareInked(inkOf(frame, box), ink) >= SAME_INK_SHARE,
    );
    // A frame that is kept after Ctrl-C must be covered too, so this has no deadline.
    const lines = await linesOn({ frame, bounds: within, reader: this.reader, progress: new Progress() });
    const read = lines.filter(({ text }) => hidden.resemble(text, MIN_PART_CHARACTERS));
    return [...standing, ...read].map(({ box }) => grow(box, 3));
  }
}

/** How much of the ink of `part` is ink in `other` too. */
function shareInked(part: Ink, other: Ink): number {
  const inked = [...part.strength.keys()].filter((at) => part.strength[at]! > INK_LEVELS);
  return inked.filter((at) => other.strength[at]! > INK_LEVELS / 2).length / Math.max(1, inked.length);
}
