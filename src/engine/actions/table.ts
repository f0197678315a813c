import type { Action, ActionKind, ActionOf } from '../../language/actions.ts';
import type { Context, StepHooks } from '../context.ts';
import { deselect } from './deselect.ts';
import { extract } from './extract.ts';
import { getFile, putFile } from './files.ts';
import { fill } from './fill.ts';
import { activate, launch, open, quit, shell } from './guest.ts';
import { runOnHost } from './host.ts';
import { drag, point, press, type } from './input.ts';
import { menu } from './lists.ts';
import { scroll } from './scroll.ts';
import { selectOption } from './select.ts';
import { slide } from './slide.ts';
import { setToggle } from './toggle.ts';
import { upload } from './upload.ts';

type Perform<A> = (context: Context, action: A, hooks: StepHooks) => Promise<void>;

/** How each action of language/actions.ts is performed. */
const PERFORMERS: { [Kind in ActionKind]: Perform<ActionOf<Kind>> } = {
  click: point,
  doubleClick: point,
  tripleClick: point,
  rightClick: point,
  middleClick: point,
  hover: point,
  drag,
  scroll,
  type,
  press,
  fill,
  select: selectOption,
  deselect,
  slide,
  upload,
  menu,
  check: setToggle,
  uncheck: setToggle,
  open,
  launch,
  activate,
  quit,
  shell,
  extract,
  put: putFile,
  get: getFile,
  host: runOnHost,
  do: (context, action, hooks) => context.services.agent.pursueGoal(context, action, hooks),
  use: (context, action, hooks) => context.services.agent.useFlow(context, action, hooks),
};

export const performAction: Perform<Action> = (context, action, hooks) =>
  (PERFORMERS[action.kind] as Perform<Action>)(context, action, hooks);
