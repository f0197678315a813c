import type { Agent } from '../engine/context.ts';
import { pursueGoal, useFlow } from './flows/goal.ts';
import { recover } from './flows/recovery.ts';
import { pointAtControl } from './navigator/control.ts';
import { askNavigator } from './navigator/point.ts';

export const AGENT: Agent = { pursueGoal, useFlow, askNavigator, pointAtControl, recover };
