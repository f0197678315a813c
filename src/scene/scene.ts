import {
  area,
  around,
  centre,
  contains,
  encloses,
  formatRegion,
  gap,
  grow,
  intersection,
  right,
  union,
  type Point,
  type Region,
} from '../core/geometry.ts';
import { cachedFor, isCachedFor } from '../image/frame-cache.ts';
import type { Frame } from '../image/frame.ts';
import { layoutOf } from '../reader/layout.ts';
import { UNKNOWN_LOOK, type Control, type Look } from './controls/control.ts';
import { detector } from './detect/detector.ts';
import { usualContrastOf } from './detect/paleness.ts';
import { unitOf } from './detect/proposals.ts';
import type { Group, Layer, Parts, Picture } from './parts.ts';

const PANEL_UNITS = 3; // Of the usual text's height. A lower box is a control.
const WORD_ASPECT = 1.2; // A squarer line is an icon.
const SURE_ICON = 0.9; // With a lower probability, it may be the last sign of a word.
const ICON_SLACK_PX = 2;
export const TITLE_BAR_UNITS = 2.5; // A window manager's bar may be above the box that was found for a dialog.

const scenes = new WeakMap<Frame, Scene>();

/** The one description of a frame that targets, checks and learning all go by. */
export function sceneOf(frame: Frame): Scene {
  if (!scenes.has(frame)) scenes.set(frame, new Scene(frame));
  return scenes.get(frame)!;
}

/** What is on a screen, as far as can be told without reading. Another thread works it out when it is first asked for. */
export class Scene {
  /** The height of its usual text, which all sizes are measured by. */
  readonly unit: number;
  private found: Parts | undefined;
  private finding: Promise<void> | undefined;

  constructor(readonly frame: Frame) {
    this.unit = unitOf(frame);
  }

  /** Waits for the other thread without holding up this one, as a question to a scene that is not ready does. */
  async ready(): Promise<void> {
    if (this.found || isCachedFor(this.frame, detector().name)) return;
    await (this.finding ??= detector()
      .find(this.frame)
      .then((parts) => this.keep(() => parts)));
  }

  private keep(find: () => Parts): void {
    this.found ??= cachedFor(this.frame, detector().name, find);
  }

  private get parts(): Readonly<Parts> {
    this.keep(() => detector().findNow(this.frame));
    return this.found!;
  }

  /** The contrast of its usual text, out of 255. */
  readonly contrast = once((): number => usualContrastOf(this.frame));

  controls(): readonly Control[] {
    return this.parts.controls;
  }

  /** The lines of text and icons, without the checkboxes that stand in them. */
  readonly texts = once((): readonly Region[] => {
    // A text that is a line of the layout is that very object, as the readings of it are.
    const lines = new Map(layoutOf(this.frame).lines.map((line) => [formatRegion(line), line]));
    return this.parts.texts.map(({ box }) => lines.get(formatRegion(box)) ?? box);
  });

  /** Those of its texts that are too wide for an icon. */
  words(): Region[] {
    return this.texts().filter(({ width, height }) => width > WORD_ASPECT * height);
  }

  /** Those of its texts that are only a part of the layout's line. */
  partedTexts(): Region[] {
    const lines = new Set(layoutOf(this.frame).lines);
    return this.texts().filter((text) => !lines.has(text));
  }

  /** Its texts that begin or end in an icon, without it. The reader can take such an icon for a letter. */
  readonly textsBesideIcons = once((): Region[] => {
    const icons = this.pictures().filter(({ confidence }) => confidence >= SURE_ICON);
    return this.words().flatMap((text) => {
      const own = icons.map(({ box }) => box).filter((box) => contains(text, centre(box)));
      const first = own.find((box) => box.x <= text.x + ICON_SLACK_PX);
      const last = own.find((box) => right(box) >= right(text) - ICON_SLACK_PX);
      const [start, ...rest] = layoutOf(this.frame).marks.filter(
        (mark) =>
          contains(text, centre(mark)) && ![first, last].some((icon) => icon && contains(grow(icon, 1), centre(mark))),
      );
      return start && (first ?? last) ? rest.reduce(union, start) : [];
    });
  });

  /** The captions of buttons that stand so close that they are found as one text. */
  readonly joinedCaptions = once((): Region[] =>
    this.controls()
      .filter(({ role, box }) => role === 'button' && this.words().some((text) => isJoinedAcross(text, box)))
      .flatMap(({ box }) => {
        const isIcon = (mark: Region): boolean =>
          this.pictures().some((icon) => contains(grow(icon.box, 1), centre(mark)));
        const [start, ...rest] = layoutOf(this.frame).marks.filter(
          (mark) => encloses(grow(box, -1), mark) && !isIcon(mark),
        );
        return start ? rest.reduce(union, start) : [];
      }),
  );

  /** How the text that has most of `box` is drawn. */
  lookOf(box: Region): Look {
    const shared = (other: Region): number => area(intersection(other, box));
    const [text] = this.parts.texts
      .filter((each) => shared(each.box) > 0)
      .sort((a, b) => shared(b.box) - shared(a.box));
    return text ?? UNKNOWN_LOOK;
  }

  pictures(): readonly Picture[] {
    return this.parts.pictures;
  }

  groups(): readonly Group[] {
    return this.parts.groups;
  }

  enclosures(): readonly Region[] {
    return this.parts.enclosures;
  }

  readonly panels = once((): Region[] =>
    this.enclosures().filter(
      (box) =>
        box.height > PANEL_UNITS * this.unit &&
        !this.controls().some((control) => !control.isDoubtful && encloses(grow(control.box, 1), box)),
    ),
  );

  layers(): readonly Layer[] {
    return this.parts.layers;
  }

  /** The dialog in front. */
  dialog(): Region | undefined {
    return this.layers().find(({ kind }) => kind === 'dialog')?.box;
  }

  /** The dialog that holds `box`, or has it in its title bar. */
  dialogAt(box: Region): Region | undefined {
    const rise = Math.round(TITLE_BAR_UNITS * this.unit);
    const holds = ({ kind, box: own, isModal }: Layer): boolean =>
      kind === 'dialog' &&
      contains(isModal ? own : { ...own, y: own.y - rise, height: own.height + rise }, centre(box));
    return this.layers().find(holds)?.box;
  }

  /** Whether a modal dialog keeps input from `box`. A list that the dialog drops down, and a browser's bars, stay free. */
  isBehindModal(box: Region): boolean {
    const point = centre(box);
    if (!this.layers().some(({ isModal }) => isModal) || this.layers().some((each) => contains(each.box, point)))
      return false;
    return this.isDimmed(box);
  }

  /** Whether the text nearest to `box` lies under a backdrop. */
  isDimmed(box: Region): boolean {
    const [nearest] = this.parts.texts.toSorted((a, b) => gap(a.box, box) - gap(b.box, box));
    return !!nearest?.isDimmed;
  }

  /** The menu that holds `box`. */
  menuAt(box: Region): Region | undefined {
    return this.layers().find((layer) => layer.kind === 'menu' && contains(layer.box, centre(box)))?.box;
  }

  /** The role of the control at this point. In a menu, what is no other control is an item. */
  roleAt(point: Point): Control['role'] | undefined {
    return this.controlAt(point)?.role ?? (this.menuAt(around(point)) && 'menuitem');
  }

  /** The smallest control that holds this point. */
  controlAt(point: Point): Control | undefined {
    const holding = this.controls().filter(({ box }) => contains(grow(box, 2), point));
    return holding.sort((a, b) => area(a.box) - area(b.box))[0];
  }
}

const isJoinedAcross = (text: Region, button: Region): boolean =>
  contains(text, centre(button)) && text.width > button.width;

function once<T>(make: () => T): () => T {
  let made: [T] | undefined;
  return () => (made ??= [make()])[0];
}
