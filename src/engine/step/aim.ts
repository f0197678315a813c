import type { Point, Region } from '../../core/geometry.ts';
import type { Place } from '../../scene/targets/location.ts';
import type { Observation } from '../screen/observation.ts';

/** The navigator gives only a point. */
export interface Aim extends Partial<Place> {
  point: Point;
  seen: Observation;
  /** The texts that named the target or narrowed it. */
  texts?: Region[];
}

/** The parts of the screen that must still be as they were when the input goes out. */
export const restsOn = ({ box, texts = [] }: Aim): Region[] => (box ? [box, ...texts] : []);
