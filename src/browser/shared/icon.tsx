import type { JSX } from 'preact';

// Each is drawn with a round pen on a grid of 16 by 16.
const RING = 'M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 0 0 0-12.5';
const PATHS = {
  passed: `${RING}M5.25 8.25l2 2l3.5-4`,
  failed: `${RING}M5.75 5.75l4.5 4.5m0-4.5l-4.5 4.5`,
  healed: `${RING}M5 8.5q1.5-2.5 3-.5t3-.5`,
  warning: 'M8 2l6.25 11.5H1.75zM8 6.5v3m0 2v.01',
  skipped: `${RING}M5.5 8h5`,
  unrun: 'M8 5.5a2.5 2.5 0 1 0 0 5a2.5 2.5 0 0 0 0-5',
  running: 'M8 1.75a6.25 6.25 0 1 1-6.25 6.25',
  play: 'M4.5 2.75v10.5L13 8z',
  pause: 'M5.25 3v10m5.5-10v10',
  stop: 'M3.75 3.75h8.5v8.5h-8.5z',
  step: 'M3.5 3.25v9.5L10 8zM12.75 3v10',
  record: 'M8 3.5a4.5 4.5 0 1 0 0 9a4.5 4.5 0 0 0 0-9',
  eye: 'M1.5 8Q4 3.5 8 3.5T14.5 8Q12 12.5 8 12.5T1.5 8M8 6.25a1.75 1.75 0 1 0 0 3.5a1.75 1.75 0 0 0 0-3.5',
  aim: 'M8 3.5a4.5 4.5 0 1 0 0 9a4.5 4.5 0 0 0 0-9M8 1v4m0 6v4M1 8h4m6 0h4',
  search: 'M7 2.5a4.5 4.5 0 1 0 0 9a4.5 4.5 0 0 0 0-9m3.25 7.75L14 14',
  close: 'M4 4l8 8m0-8l-8 8',
  tick: 'M3 8.5l3.25 3.25L13 4.5',
  chevron: 'M6 3.5L10.5 8L6 12.5',
  up: 'M8 13V3M4 7l4-4l4 4',
  down: 'M8 3v10M4 9l4 4l4-4',
  edit: 'M2.5 13.5l.75-3.25L11 2.5L13.5 5l-7.75 7.75z',
  remove: 'M2.5 4.25h11M6 4V2.25h4V4M4 4.5l.5 9.25h7L12 4.5',
  undo: 'M5.5 2.75L2.25 6L5.5 9.25M2.5 6h7a3.75 3.75 0 0 1 0 7.5H6',
  copy: 'M5.5 5.5h8v8h-8zM10.5 3V2.5h-8v8H3',
  paste: 'M5.5 3h-2v11h9V3h-2M5.75 1.75h4.5v2.5h-4.5z',
  desktop: 'M1.75 2.75h12.5v8.5H1.75zM5.5 14h5',
  sidebar: 'M1.75 2.75h12.5v10.5H1.75zM6 3v10',
  plus: 'M8 3v10M3 8h10',
  minus: 'M3 8h10',
  expand: 'M2.5 6V2.5H6m4 0h3.5V6m0 4v3.5H10m-4 0H2.5V10',
  theme: `${RING}M8 2v12M8 5h3M8 8h4M8 11h3`,
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): JSX.Element {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
