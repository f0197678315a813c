import { grow } from '../../core/geometry.ts';
import { chromaOf } from '../../image/colours.ts';
import type { Frame } from '../../image/frame.ts';
import { inkOf } from '../../image/ink.ts';
import type { Control } from '../controls/control.ts';
import { proseOf } from './proposals.ts';

export const PALE_SHARE = 0.7; // Of the usual contrast. Placeholders and disabled things have less.
const USUAL = { samples: 60, quantile: 0.8 }; // Of the lines that are surely text. Many are paler than the rest.
const MAX_GREY_CHROMA = 40; // Of 255.

/** The contrast of a screen's usual text, out of 255. */
export function usualContrastOf(frame: Frame): number {
  const prose = proseOf(frame);
  const stride = Math.ceil(prose.length / USUAL.samples);
  const levels = prose.filter((_, at) => at % stride === 0).map((line) => inkOf(frame, line).contrast);
  return levels.sort((a, b) => a - b)[Math.floor(USUAL.quantile * levels.length)] ?? 255;
}

/** Some apps draw their working icons as grey as others draw their disabled ones, so a grey icon is never surely enabled. */
export function doubtedIfGrey(frame: Frame, control: Control, usualContrast: number): Control {
  if (control.role !== 'icon' || control.enabling !== 'enabled') return control;
  const { contrast, colour } = inkOf(frame, grow(control.box, -1));
  const isGrey = contrast < PALE_SHARE * usualContrast && chromaOf(colour) < MAX_GREY_CHROMA;
  return isGrey ? { ...control, enabling: 'unknown' } : control;
}
