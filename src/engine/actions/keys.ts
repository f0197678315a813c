import type { Modifier } from '../../core/keys.ts';
import type { Context } from '../context.ts';
import { deliver } from '../gate/execute.ts';
import type { Observation } from '../screen/observation.ts';

export const press = (context: Context, key: string, modifiers: Modifier[] = [], seen?: Observation): Promise<void> =>
  deliver(context, { kind: 'press', chord: { modifiers, key } }, seen);

/** Types a text that presses no key. */
export const typeValue = (context: Context, text: string, seen?: Observation): Promise<void> =>
  deliver(context, { kind: 'type', pieces: [{ kind: 'value', text }], enter: 'enter' }, seen);
