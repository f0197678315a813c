// Families of icons, from Iconify's packages and from Debian's themes. A whole family is trained on, or is not.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fromDebian, installed } from '../lib/peers.ts';

export const FAMILIES = {
  trained:
    `tabler lucide ph fluent mdi material-symbols f7 ion bi ri ant-design bx bxs iconoir mingcute uil eva gg jam ep
    icon-park-outline icon-park-solid majesticons tdesign mynaui hugeicons teenyicons akar-icons la prime flowbite ooui
    fa6-solid fa6-regular codicon ix proicons pajamas flat-color-icons fluent-color
    icon-park Tango gnome oxygen mate elementary-xfce silk`.split(/\s+/),
  tuning: ['carbon', 'clarity', 'Papirus', 'Faenza', 'nuoveXT2'],
  // They are measured only when named, and nothing may be tuned on them.
  final: ['heroicons', 'octicon', 'radix-icons', 'Adwaita', 'breeze'],
};
const bySize = (...sizes) => sizes.flatMap((size) => ['actions', 'status', 'places'].map((kind) => `${size}/${kind}`));
/** Each theme's Debian package, and its folders. */
const THEMES = {
  Papirus: ['papirus-icon-theme', ['16x16/actions']],
  Adwaita: [
    'adwaita-icon-theme',
    ['scalable/actions', 'scalable/ui', 'scalable/places', 'scalable/status', 'scalable/legacy'],
  ],
  breeze: ['breeze-icon-theme', ['actions/22']],
  Tango: ['tango-icon-theme', bySize('16x16', '22x22', '32x32')],
  gnome: ['gnome-icon-theme', bySize('16x16', '22x22', '32x32')],
  oxygen: ['oxygen-icon-theme', bySize('base/16x16', 'base/22x22', 'base/32x32')],
  mate: ['mate-icon-theme', bySize('16x16', '22x22', '32x32')],
  'elementary-xfce': ['elementary-xfce-icon-theme', ['actions/16', 'actions/22', 'actions/32']],
  silk: ['famfamfam-silk', ['16x16']],
  Faenza: ['faenza-icon-theme', ['actions/22']],
  nuoveXT2: ['lxde-icon-theme', ['22x22/actions']],
};

/** Painted themes draw these as a cross, a star or a gear. */
const MISLEADING = /^((edit-)?delete|stop|lock|info|dialog-information|help-about|(open|application)-menu)\.png$/;

const asSvg = (png) =>
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><image width="32" height="32" href="data:image/png;base64,${png.toString('base64')}"/></svg>`;

async function iconsOfTheme(family) {
  const [debianPackage, folders] = THEMES[family];
  await fromDebian(debianPackage);
  const format = ['Papirus', 'Adwaita', 'breeze'].includes(family) ? '.svg' : '.png';
  return folders
    .map((folder) => join('/usr/share/icons', family, folder))
    .flatMap((folder) => readdirSync(folder).map((file) => join(folder, file)))
    .filter((file) => file.endsWith(format) && existsSync(file) && !MISLEADING.test(basename(file)))
    .map((file) => ({
      name: basename(file, format),
      svg: format === '.svg' ? readFileSync(file, 'utf8') : asSvg(readFileSync(file)),
    }));
}

/** Each icon of a family as `{ name, svg }`. */
export async function iconsOf(family) {
  if (family in THEMES) return iconsOfTheme(family);
  const packages = Object.values(FAMILIES)
    .flat()
    .filter((each) => !(each in THEMES))
    .map((each) => `@iconify-json/${each}@1`);
  const install = ['npm', 'install', '--prefix', 'icons', '--no-audit', '--no-fund', '--ignore-scripts', ...packages];
  const file = await installed(`icons/node_modules/@iconify-json/${family}/icons.json`, install);
  const { icons, width: usualWidth = 16, height: usualHeight = 16 } = JSON.parse(readFileSync(file, 'utf8'));
  return Object.entries(icons).map(([name, { body, left = 0, top = 0, width = usualWidth, height = usualHeight }]) => ({
    name,
    svg: `<svg xmlns="http://www.w3.org/2000/svg" viewBox="${left} ${top} ${width} ${height}">${body}</svg>`,
  }));
}
