import type { Region } from '../core/geometry.ts';
import type { Control, Look } from './controls/control.ts';

/** Something that lies in front of the window's own content. */
export interface Layer {
  /** The bars are a browser's own, above its page. */
  kind: 'dialog' | 'menu' | 'bars';
  box: Region;
  /** It dims what is around it, which then takes no input. */
  isModal: boolean;
  confidence: number;
}

/** A group box or a card. */
export interface Group {
  box: Region;
  title?: Region;
  confidence: number;
}

/** An icon, on a button or not. */
export interface Picture {
  box: Region;
  /** That it is an icon, and no text. */
  confidence: number;
  /** The probability of each meaning that its shape may have. */
  meanings: Record<string, number>;
  /** It looks like one end of a scroll bar. */
  isScrollArrow?: boolean;
}

export interface SceneText extends Look {
  box: Region;
  /** It lies under a dialog's backdrop. */
  isDimmed: boolean;
}

/** What the networks have found on one frame, as plain data. */
export interface Parts {
  layers: Layer[];
  groups: Group[];
  /** In reading order. */
  controls: Control[];
  texts: SceneText[];
  pictures: Picture[];
  /** Everything with four sides: fields, buttons, cells, cards and panels. */
  enclosures: Region[];
}
