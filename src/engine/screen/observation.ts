import type { Region } from '../../core/geometry.ts';
import type { View } from '../../reader/reader.ts';
import type { AllowedArea } from '../gate/gate.ts';

/** A fresh frame, and the part of it that the suite's `window` allows. */
export interface Observation extends View, AllowedArea {
  time: number;
  animations: Region[];
}
