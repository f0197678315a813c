import type { JsonSchema } from '../language/shapes.ts';

const EITHER = [{ type: 'string' }, { type: 'object' }];
const text = (description: string): JsonSchema => ({ type: 'string', description });
const textOrObject = (description: string): JsonSchema => ({ anyOf: EITHER, description });
const object = (description: string): JsonSchema => ({ type: 'object', description });
const texts = (description: string): JsonSchema => ({ type: 'array', items: { type: 'string' }, description });
const oneOrMore = (description: string): JsonSchema => ({
  anyOf: [...EITHER, { type: 'array', items: { anyOf: EITHER } }],
  description,
});

/** The usual keys of a step. The whole schema would fill a model's context, and the parser knows the rest. */
export const STEP_KEYS: Record<string, JsonSchema> = {
  open: text('Action: a URL, or the path of an HTML page in the project'),
  launch: textOrObject('Action: a command line such as "mousepad", or on macOS the name of an app. Also quit'),
  click: textOrObject('Action: TARGET. Also doubleClick, rightClick, hover'),
  fill: object('Action: {"target": LABEL or TARGET, "text": "Ada"}. Replaces a field\'s content and reads it back'),
  select: object('Action: {"target": LABEL or TARGET, "option": "High"}, for a list. Also deselect'),
  slide: object('Action: {"target": LABEL or TARGET, "to": "80%"}'),
  upload: object('Action: {"target": TARGET, "file": "prices.csv"}. The target opens the file dialog'),
  check: textOrObject('Action: LABEL or TARGET of a checkbox, radio button or switch to turn on. Also uncheck'),
  type: textOrObject('Action: text for whatever has the focus. "\\n" presses Enter and "\\t" Tab'),
  press: text('Action: a key or chord, such as "enter", "escape" or "mod+s". mod is Command or Control'),
  menu: texts('Action: a menu and its items, such as ["File", "Save As"]'),
  scroll: textOrObject(
    'Action: "down", "up", or {"direction": "down", "until": TEXT}. Targets are scrolled to without it, but checks are not',
  ),
  drag: object('Action: {"from": TARGET, "to": TARGET}'),
  extract: object('Action: {"total": {"type": "number", "after": "Total"}} reads a value into ${total}'),
  use: textOrObject('Action: a saved flow, as "SERVICE/FLOW" or {"flow": "SERVICE/FLOW", "with": {"name": "value"}}'),
  appears: oneOrMore('Check: a text that was not there before the last action. The best proof that it worked'),
  see: oneOrMore(
    'Check: a text on screen, or {"text": "Paid", "row": "Acme"}, or {"matches": REGEX}. A list means all',
  ),
  notSee: oneOrMore('Check: a text that has gone'),
  still: oneOrMore('Check: a text that was there before the last action, and must not change'),
  never: oneOrMore('Check: a text, such as an error, that must not show even briefly'),
  value: oneOrMore('Check: {"target": LABEL or TARGET, "is": "Ada"}, for a field, list or cell'),
  checked: oneOrMore('Check: LABEL or TARGET. Also unchecked, enabled, disabled'),
  order: {
    anyOf: [texts('Texts'), object('A whole column')],
    description: 'Check: ["A", "B"] from the top or left, or {"column": "Name", "is": ["A", "B"]}',
  },
  file: oneOrMore(
    'Check: {"path": "~/notes.txt", "contains": "Ada"}, for a file that the action of the same step saves',
  ),
  data: oneOrMore(
    'Check: what the action of the same step stores, as {"http": "https://shop.example/api/users", "json": "$[*].name", "contains": "Ada"}. Also from "file" or "shell", and with "equals" or "count"',
  ),
  timeout: text('How long the target and the checks may take, such as "30s". 10s by default'),
  irreversible: {
    type: 'boolean',
    description: 'Set it on a step that pays, sends or deletes for real. It needs a check',
  },
};
