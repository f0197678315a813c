// `dom` is a selector for Playwright, where a control has no accessible name.
export const fill = (target, text, dom) => ({ fill: { target, text }, dom });

/** A value that is new in each run. */
export const fresh = (text) => `${text} \${run.id}`;
