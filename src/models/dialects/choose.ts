import type { RoleConfig } from '../../language/models-config.ts';
import { computerUse } from './computer-use.ts';
import type { Dialect } from './dialect.ts';
import { uiTars10, uiTars15 } from './ui-tars.ts';

export type DialectChoice = Pick<RoleConfig, 'dialect' | 'coordinates'>;

const DIALECTS = { 'ui-tars-1.5': uiTars15, 'ui-tars-1.0': uiTars10, 'computer-use': computerUse };

export function dialectOf({ dialect = 'ui-tars-1.5', coordinates }: DialectChoice): Dialect {
  // Qwen2.5-VL and what is built on it call the same tool as their successors, but count as UI-TARS 1.5 does.
  return coordinates === 'pixels' ? { ...DIALECTS[dialect], grid: uiTars15.grid } : DIALECTS[dialect];
}
