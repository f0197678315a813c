import type { Point } from '../../core/geometry.ts';
import type { Place } from '../../scene/targets/location.ts';
import type { Observation } from '../screen/observation.ts';

/** The navigator gives only a point. */
export interface Aim extends Partial<Place> {
  point: Point;
  seen: Observation;
}
