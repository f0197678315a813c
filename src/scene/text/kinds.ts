import { centre, contains, gap, overlaps, right, sameRow, type Region } from '../../core/geometry.ts';
import type { Frame } from '../../image/frame.ts';
import { WORDS } from '../../language/app-words.ts';
import type { ReadLine } from '../../reader/reader.ts';
import { isCaptioned, isInput, isToggle, type Control } from '../controls/control.ts';
import { isWeak, labelsOf, type Link } from '../controls/labels.ts';
import { sceneOf, TITLE_BAR_UNITS, type Scene } from '../scene.ts';
import { headingOver, isStyledApart } from '../targets/heading.ts';
import { isDivided } from '../targets/relations.ts';
import { isLarge, titleOfDialog, wholeDialog } from './titles.ts';

/**
 * The first four are the app's own wording, which will be there tomorrow. `data` is of a record in a list or table, and
 * `content` is a field's value or placeholder. Of a `plain` text, the picture does not say which it is.
 */
export type TextKind = 'title' | 'label' | 'caption' | 'heading' | 'plain' | 'data' | 'content';

export const isWording = (kind: TextKind): boolean => ['title', 'label', 'caption', 'heading'].includes(kind);

// A unit is the height of the screen's usual text.
const NEXT_ROW_UNITS = 5;
const ALIGNED_PX = 3;

interface Known {
  /** Whether a text is the value of a variable, and so surely data. */
  isValue?: (text: string) => boolean;
  /** The dialog that the guest has reported. */
  dialog?: Region;
}

/** Tells which layer each text of a frame is in, and whether it is wording or data. */
export class TextKinds {
  /** The one in front comes first. */
  readonly dialogs: readonly Region[];
  private readonly scene: Scene;
  private readonly kinds = new Map<ReadLine, TextKind>();
  private labels: Link[] | undefined;
  private listed: Set<ReadLine> | undefined;

  constructor(
    readonly frame: Frame,
    readonly texts: readonly ReadLine[],
    private readonly known: Known = {},
  ) {
    this.scene = sceneOf(frame);
    const seen = this.scene.layers().filter(({ kind }) => kind === 'dialog');
    this.dialogs = known.dialog ? [known.dialog] : seen.map(({ box }) => wholeDialog(this.scene, box));
  }

  of(line: ReadLine): TextKind {
    if (!this.kinds.has(line)) this.kinds.set(line, this.classify(line));
    return this.kinds.get(line)!;
  }

  dialogAt(box: Region): Region | undefined {
    const rise = TITLE_BAR_UNITS * this.scene.unit;
    const isBehind = this.scene.isBehindModal(box);
    return this.dialogs.find(
      (dialog) => !isBehind && contains({ ...dialog, y: dialog.y - rise, height: dialog.height + rise }, centre(box)),
    );
  }

  /** The title of the dialog that holds `box`. */
  titleOver(box: Region): ReadLine | undefined {
    const dialog = this.dialogAt(box);
    return dialog && titleOfDialog(this.frame, dialog, this.texts);
  }

  /** Whether the row of this text has two columns in common with the row above or below it. */
  isInTable(line: ReadLine): boolean {
    return !!(this.nextRow(line, 'down') ?? this.nextRow(line, 'up'));
  }

  /** The texts right above and below this one that begin where it does, and are styled as it is. */
  peersOf(line: ReadLine): ReadLine[] {
    return (['up', 'down'] as const)
      .flatMap((way) => this.nextInColumn(line, way) ?? [])
      .filter((other) => Math.abs(other.box.x - line.box.x) <= ALIGNED_PX && !isStyledApart(this.frame, other, line));
  }

  /** Whether a panel or a group holds only one of the two. */
  areApart(a: Region, b: Region): boolean {
    const parts = ({ box }: { box: Region }): boolean => contains(box, centre(a)) !== contains(box, centre(b));
    return isDivided(this.frame, a, b) || this.scene.groups().some(parts);
  }

  /** Whether a modal dialog keeps input from this text. */
  isShutOut({ box }: ReadLine): boolean {
    return this.scene.isBehindModal(box);
  }

  /** The texts in the same menu, dialog or page as `box`. */
  inLayerOf(box: Region): ReadLine[] {
    const bars = this.scene.layers().find(({ kind }) => kind === 'bars')?.box;
    const layerOf = (each: Region): Region | undefined =>
      this.scene.menuAt(each) ?? this.dialogAt(each) ?? (bars && contains(bars, centre(each)) ? bars : undefined);
    return this.texts.filter((line) => layerOf(line.box) === layerOf(box));
  }

  private classify(line: ReadLine): TextKind {
    const { box, text } = line;
    const { scene } = this;
    const isLabel = this.namesControl(box, isInput);
    if (!isLabel && this.isInField(box)) return 'content';
    if (/\d/.test(text) || WORDS.time.test(text)) return 'data';
    if (isLabel) return 'label';
    if (this.titleOver(box) === line) return 'title';
    if (this.besideValues().has(line)) return 'data';
    if (scene.menuAt(box)) return 'caption';
    if (text.endsWith(':')) return 'label';
    const under = this.nextRow(line, 'down');
    if (under && headingOver(this.frame, under.box, this.texts) === line) return 'heading';
    if (this.isInTable(line)) return 'data';
    if (this.namesControl(box, isToggle)) return 'label';
    if (scene.groups().some(({ title }) => title && overlaps(title, box))) return 'title';
    const holder = scene.controlAt(centre(box));
    if (holder && !holder.isDoubtful && isCaptioned(holder)) return 'caption';
    // A text that is cut short changes with the width of its column.
    if (text.endsWith('…')) return 'data';
    return isLarge(line, this.texts) ? 'heading' : 'plain';
  }

  private namesControl(text: Region, hasRole: (control: Control) => boolean): boolean {
    this.labels ??= this.scene
      .controls()
      .flatMap((control) => (control.isDoubtful ? [] : labelsOf(this.scene, control)))
      .filter((link) => !link.isContent && !isWeak(link));
    return this.labels.some(({ label, control }) => label === text && hasRole(control));
  }

  private isInField(text: Region): boolean {
    const holder = this.scene.controlAt(centre(text));
    return !!holder && isInput(holder) && !holder.isDoubtful;
  }

  /** The values that are on screen, and the other entries of the lists that they stand in. */
  private besideValues(): Set<ReadLine> {
    if (this.listed) return this.listed;
    this.listed = new Set(this.texts.filter(({ text, box }) => this.known.isValue?.(text) && !this.isInField(box)));
    // A set's loop also visits what is added during it.
    for (const line of this.listed) for (const peer of this.peersOf(line)) this.listed.add(peer);
    return this.listed;
  }

  private nextInColumn({ box }: ReadLine, way: 'up' | 'down'): ReadLine | undefined {
    return this.inLayerOf(box)
      .filter((other) => !sameRow(other.box, box) && other.box.y > box.y === (way === 'down'))
      .filter((other) => linesUp(other.box, box) && gap(other.box, box) <= NEXT_ROW_UNITS * this.scene.unit)
      .sort((a, b) => gap(a.box, box) - gap(b.box, box))[0];
  }

  /** The text above or below this one, if their two rows have another column in common: of texts, or of icons after them. */
  private nextRow(line: ReadLine, way: 'up' | 'down'): ReadLine | undefined {
    const next = this.nextInColumn(line, way);
    if (!next) return undefined;
    const cellsBeside = ({ box }: ReadLine): Region[] =>
      [
        ...this.inLayerOf(box).filter((other) => !this.isInField(other.box) && !this.namesControl(other.box, isToggle)),
        ...this.scene.pictures().filter((icon) => icon.box.x > right(box)),
      ]
        .map((other) => other.box)
        .filter((other) => sameRow(other, box) && !overlaps(other, box) && !this.areApart(other, box));
    const theirs = cellsBeside(next);
    return cellsBeside(line).some((cell) => theirs.some((other) => linesUp(cell, other))) ? next : undefined;
  }
}

const linesUp = (a: Region, b: Region): boolean =>
  [a.x - b.x, centre(a).x - centre(b).x, right(a) - right(b)].some((off) => Math.abs(off) <= ALIGNED_PX);
