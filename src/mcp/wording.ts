import type { Grants } from './permissions.ts';
import { ABOUT_APP_CONTENT } from './reply.ts';
import { STEP_KEYS } from './step-schema.ts';

const MAX_LISTED = 12; // Places or launches in a description.

// Some clients take the descriptions out of a large schema, so the tool's own description repeats them.
const SHAPES = Object.entries(STEP_KEYS)
  .map(([key, { description }]) => `${key}: ${description as string}`)
  .join('\n');

export const INSTRUCTIONS = `Deskhand tests a GUI app by its screen, and leaves a YAML test that replays with no model.
1. "step" with {"open": URL} or {"launch": APP}. 2. "screen", to get targets. 3. "step" for each action, and for a check of its result.
4. "save_test". 5. "run", to see the test pass from the start. If you explored first, begin the real test with "restart".
An app can say "Saved" and lose the write, so end on a screen that shows the stored data, and check that.
${ABOUT_APP_CONTENT}`;

export function aboutStep({ places, launches, secrets, allowShell }: Grants): string {
  const list = (items: string[]): string => items.slice(0, MAX_LISTED).join(', ');
  const granted = [
    `"open" takes pages in the project${places.includes('*') ? ', and any address' : places.length > 0 ? `, and all under: ${list(places)}` : ''}.`,
    allowShell
      ? '"launch" takes any app, and "shell" a command.'
      : launches.length > 0 && `"launch" takes: ${list(launches)}.`,
    secrets.length > 0 &&
      `Type a secret by its name, and it never comes back: ${list(secrets.map((name) => `\${${name}}`))}.`,
  ];
  return `Runs one step on the live desktop, and tells its verdict and which texts came and went. A step that passes is kept for save_test.
A step is one action, with or without checks, or checks alone: {"click": "Save", "appears": "Saved"}. Steps wait by themselves.
If you do not know what an action will show, send it alone, and then a check of what appeared as the next step. A step whose check fails is not kept, although its action happened.
TARGET is a text on screen, or {"text": "Edit", "row": "Acme"}, {"label": "Email"}, {"icon": "delete", "row": "Acme"}, {"role": "checkbox", "row": "Acme"}, {"row": "Acme", "column": "Total"}. Narrow it with row, column, near, below, rightOf or nth. Its texts must be whole labels, unless it has "exact": false. "screen" lists targets that work as they are.
${SHAPES}
\${run.id} in a text is ten digits, new in each run, for data that must be unique.
${granted.filter(Boolean).join(' ')}`;
}
