import {
  area,
  centre,
  contains,
  encloses,
  formatRegion,
  gap,
  grow,
  mergeRegions,
  overlaps,
  overlapY,
  readingOrder,
  right,
  sameRow,
  union,
  type Point,
  type Region,
} from '../../core/geometry.ts';
import { cachedFor } from '../../image/frame-cache.ts';
import type { Frame } from '../../image/frame.ts';
import { inkOf } from '../../image/ink.ts';
import { layoutOf, shapesOf } from '../../reader/layout.ts';
import { findEnclosures, type Enclosure } from './boxes.ts';
import type { Control } from './control.ts';
import { findDialog } from './dialog.ts';
import { findInputs } from './inputs.ts';
import { findSurfaces } from './surfaces.ts';
import { findToggles } from './toggles.ts';

const MIN_UNIT_PX = 11; // Text with no tall letters is lower than its font.
const USUAL = { aspect: 2.5, samples: 60, quantile: 0.8 }; // Of the lines that are surely text. Many are paler than the rest.
const PANEL_UNITS = 3; // A lower box is a control.
const ICON = { minUnits: 0.6, maxUnits: 4, aspect: 1.9, clearShare: 0.22 }; // A letter has its neighbours closer by.

const models = new WeakMap<Frame, ScreenModel>();

/** The one model of a frame that targets, checks and learning all go by. */
export function modelOf(frame: Frame): ScreenModel {
  if (!models.has(frame)) models.set(frame, new ScreenModel(frame));
  return models.get(frame)!;
}

/** What is on a screen, as far as can be told without reading. Each part is worked out when it is first asked for. */
export class ScreenModel {
  /** The height of its usual text, which all sizes are measured by. */
  readonly unit: number;
  private readonly prose: Region[];

  constructor(readonly frame: Frame) {
    this.prose = layoutOf(frame).lines.filter(({ width, height }) => width > USUAL.aspect * height);
    const heights = this.prose.map(({ height }) => height).sort((a, b) => a - b);
    this.unit = Math.max(MIN_UNIT_PX, heights[heights.length >> 1] ?? 0);
  }

  /** That of its usual text, out of 255. */
  readonly contrast = once((): number => {
    const stride = Math.ceil(this.prose.length / USUAL.samples);
    const levels = this.prose.filter((_, at) => at % stride === 0).map((line) => inkOf(this.frame, line).contrast);
    return levels.sort((a, b) => a - b)[Math.floor(USUAL.quantile * levels.length)] ?? 255;
  });

  private readonly parts = once(() => {
    const { frame, unit } = this;
    const { toggles, texts, controls, enclosures } = cachedFor(frame, 'controls', () => this.analyse());
    // A text that is a line of the layout is that very object, as the readings of it are.
    const lines = new Map(layoutOf(frame).lines.map((line) => [formatRegion(line), line]));
    const on = { frame, unit, toggles, texts: texts.map((text) => lines.get(formatRegion(text)) ?? text) };
    return { on, controls, enclosures };
  });

  private analyse(): { toggles: Control[]; texts: Region[]; controls: Control[]; enclosures: Enclosure[] } {
    const { frame, unit } = this;
    const sharp = shapesOf(frame, 'normal');
    const faint = shapesOf(frame, 'faint');
    const found = [...findToggles(frame, sharp, unit), ...findToggles(frame, faint, unit)];
    // A knob or a dot is found as well as what it is part of.
    const ranked = found.toSorted((a, b) => rankOf(b) - rankOf(a));
    const toggles = ranked.filter((each, at) => !ranked.slice(0, at).some((other) => overlaps(other.box, each.box)));
    const enclosures = findEnclosures(findSurfaces(frame), faint, unit);
    const on = { frame, unit, toggles, texts: textsBeside(frame, toggles, enclosures) };
    const controls = [...toggles, ...findInputs(on, enclosures)].sort((a, b) => readingOrder(a.box, b.box));
    return { toggles, texts: on.texts, controls, enclosures };
  }

  /** In reading order, without the icons that have no box. */
  controls(): readonly Control[] {
    return this.parts().controls;
  }

  /** The lines of text and icons, without the checkboxes that stand in them. */
  texts(): readonly Region[] {
    return this.parts().on.texts;
  }

  /** Those of its texts that are only a part of the layout's line. */
  partedTexts(): Region[] {
    const lines = new Set(layoutOf(this.frame).lines);
    return this.texts().filter((text) => !lines.has(text));
  }

  enclosures(): readonly Region[] {
    return this.parts().enclosures;
  }

  readonly panels = once((): Region[] =>
    this.parts().enclosures.filter(
      (box) =>
        box.height > PANEL_UNITS * this.unit &&
        !this.controls().some((control) => !control.isDoubtful && encloses(grow(control.box, 1), box)),
    ),
  );

  readonly dialog = once((): Region | undefined =>
    findDialog(this.parts().on, this.parts().enclosures, this.controls()),
  );

  /** Marks that are about square and stand alone. Only reading tells them from a word of one or two letters. */
  readonly pictures = once((): Region[] => {
    const marks = mergeRegions(layoutOf(this.frame).marks, 1);
    const isAlone = (mark: Region): boolean =>
      marks.every(
        (other) => other === mark || !sameRow(other, mark) || gap(other, mark) > ICON.clearShare * mark.height,
      );
    return marks.filter((mark) => {
      const short = Math.min(mark.width, mark.height);
      const long = Math.max(mark.width, mark.height);
      const isSized =
        long >= ICON.minUnits * this.unit && long <= ICON.maxUnits * this.unit && long <= ICON.aspect * short;
      const isKnown = ({ role, box, arrow }: Control): boolean =>
        overlaps(arrow ?? box, mark) && role !== 'field' && role !== 'button';
      return isSized && isAlone(mark) && !this.controls().some(isKnown);
    });
  });

  /** The smallest control that holds this point. */
  controlAt(point: Point): Control | undefined {
    const holding = this.controls().filter(({ box }) => contains(grow(box, 2), point));
    return holding.sort((a, b) => area(a.box) - area(b.box))[0];
  }
}

const rankOf = ({ role, state }: Control): number => (role === 'switch' ? 2 : state === 'unchecked' ? 0 : 1);

/** A line also ends at a border that is too faint for the layout. */
function textsBeside(frame: Frame, toggles: readonly Control[], enclosures: readonly Region[]): Region[] {
  const { lines, marks } = layoutOf(frame);
  return lines.flatMap((line) => {
    const cuts = toggles.filter(({ box }) => overlaps(box, line)).map(({ box }) => grow(box, 3));
    const isCrossed = (box: Region): boolean =>
      overlapY(box, line) > line.height / 2 &&
      box.x > line.x + line.height &&
      box.x < right(line) &&
      right(box) >= right(line) - 2;
    const starts = [...cuts, ...enclosures.filter(isCrossed)];
    if (starts.length === 0) return [line];
    const parts = new Map<number, Region>();
    // The dashes of a focus ring run above and below a toggle and its label.
    const isLevel = (mark: Region): boolean => cuts.length === 0 || cuts.some((cut) => overlapY(cut, mark) > 0);
    for (const mark of marks.filter(
      (each) => encloses(line, each) && isLevel(each) && !cuts.some((cut) => contains(cut, centre(each))),
    )) {
      const part = starts.filter(({ x }) => x < centre(mark).x).length;
      parts.set(part, union(parts.get(part) ?? mark, mark));
    }
    return [...parts.values()];
  });
}

function once<T>(make: () => T): () => T {
  let made: [T] | undefined;
  return () => (made ??= [make()])[0];
}
