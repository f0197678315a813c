// A random look for a made-up page: its colours, its sizes, and how it draws each kind of control.
const FONTS = [
  'Inter',
  'Inter',
  'Roboto',
  'Open Sans',
  'DejaVu Sans',
  'Liberation Sans',
  'Liberation Sans',
  'Cantarell',
];
const RARE_FONTS = ['Liberation Serif', 'DejaVu Sans Mono', 'DejaVu Serif'];
const FAMILIES = ['flat', 'flat', 'flat', 'flat', 'material', 'mac', 'mac', 'classic', 'gradient', 'browser'];

export function themeOf(random) {
  const { int, pick, next } = random;
  const chance = (share) => next() < share;
  const family = pick(FAMILIES);
  const isDark = family !== 'classic' && chance(0.36);
  const isDesktop = ['mac', 'classic', 'gradient'].includes(family);
  const hue = family === 'mac' && chance(0.7) ? 211 : pick([int(195, 265), int(195, 225), int(0, 360)]);
  const tint = `${pick([hue, 215, 40])} ${pick([0, 0, int(3, 22)])}%`;
  const grey = (light) => `hsl(${tint} ${Math.max(0, Math.min(100, light))}%)`;
  const ground = isDark
    ? int(4, 24)
    : isDesktop
      ? int(family === 'classic' ? 76 : 90, 98)
      : pick([100, 100, int(93, 99)]);
  const step = (levels) => grey(isDark ? ground + levels : ground - levels);
  const size = isDesktop ? int(11, 14) : int(12, 17);
  return {
    ...random,
    chance,
    family,
    isDark,
    size,
    step,
    font: pick(chance(0.07) ? RARE_FONTS : FONTS),
    ground: grey(ground),
    surface: isDark ? step(pick([0, 4, 7])) : pick(['#fff', '#fff', grey(ground), step(3)]),
    well: isDark ? step(pick([-6, -3, 0, 5, 10])) : pick(['#fff', '#fff', '#fff', '#fff', step(0), step(3)]),
    ink: grey(isDark ? int(78, 100) : int(0, 26)),
    muted: grey(isDark ? int(58, 72) : int(36, 52)),
    pale: grey(isDark ? ground + int(18, 30) : Math.min(ground - 18, int(58, 76))),
    border: step(pick([int(9, 16), int(14, 28), int(14, 28), int(28, 55)])),
    rule: step(int(6, 16)),
    accent: !isDark && chance(0.12) ? grey(12) : `hsl(${hue} ${int(45, 100)}% ${isDark ? int(48, 68) : int(32, 54)}%)`,
    wash: `hsl(${hue} ${int(30, 90)}% ${isDark ? ground + 12 : Math.min(93, ground - 6)}%)`,
    onAccent: isDark && chance(0.4) ? '#111' : '#fff',
    radius: family === 'classic' ? 0 : family === 'mac' ? int(4, 7) : pick([0, 2, 3, 4, 4, 6, 6, 8, 10, 20]),
    height: Math.round(size * (isDesktop ? 1.5 + 0.7 * next() : 1.7 + 1.2 * next())),
    pad: isDesktop ? int(2, 8) : int(5, 15),
    gap: isDesktop ? int(3, 14) : int(6, 24),
    field:
      { material: pick(['notched', 'filled', 'underline']), classic: pick(['sunken', 'outlined']) }[family] ??
      pick(['outlined', 'outlined', 'outlined', 'outlined', 'shadow', 'tinted']),
    labels: isDesktop
      ? pick(['left', 'left', 'right', 'right', 'rows'])
      : pick(['above', 'above', 'above', 'left', 'right', 'rows', 'inline']),
    colon: chance(isDesktop ? 0.7 : 0.25) ? ':' : '',
    labelStyle: pick([
      '',
      '',
      'font-weight:600',
      'font-weight:500;font-size:.9em',
      'color:var(--muted);font-size:.88em',
      'font-size:.8em;text-transform:uppercase',
    ]),
    arrow:
      family === 'mac'
        ? pick(['cap', 'cap', 'both', 'bare'])
        : isDesktop
          ? pick(['button', 'button', 'triangle', 'chevron'])
          : pick(['chevron', 'chevron', 'triangle', 'both', 'button']),
    toggle: isDesktop ? int(11, 16) : int(13, 22),
    tick:
      family === 'classic' || family === 'gradient'
        ? pick(['ink', 'ink', 'cross', 'accent'])
        : pick(['filled', 'filled', 'filled', 'accent', 'ink']),
    knob: pick(['inside', 'inside', 'inside', 'over', 'small', 'square']),
    tabs:
      family === 'mac'
        ? 'segments'
        : isDesktop
          ? pick(['boxed', 'boxed', 'underline'])
          : pick(['underline', 'underline', 'boxed', 'pills', 'segments']),
    fading: isDesktop ? 'grey' : pick(['opacity', 'opacity', 'grey']),
    opacity: 0.3 + 0.3 * next(),
    icon: Math.round(size * (1 + 0.6 * next())),
  };
}
