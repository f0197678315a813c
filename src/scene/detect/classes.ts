export const ROLES = [
  'field',
  'dropdown',
  'button',
  'icon',
  'checkbox',
  'radio',
  'switch',
  'slider',
  'tab',
  'menuitem',
] as const;

/** What the networks take a proposal for. A text has the role of the control that it is on. */
export const CLASSES = ['nothing', ...ROLES, 'dialog', 'menu', 'group'] as const;
export type Class = (typeof CLASSES)[number];

/** What else they say of it, each with a probability. */
export const FLAGS = ['checked', 'mixed', 'enabled', 'selected', 'picture', 'dimmed'] as const;
export type Flag = (typeof FLAGS)[number];

/** The meanings that an icon can be told to have by its shape. The network's last class is any other. */
export const ICON_NAMES =
  `add attach back calendar check close copy cut delete down download edit filter forward help home
  info link lock mail menu more notifications open pause play print redo refresh remove save search settings share star stop
  undo up upload user view`.split(/\s+/);
