// Families of icons, from Iconify's packages and from Debian's themes. A whole family is trained on, or is not.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { installed } from '../lib/peers.ts';

export const FAMILIES = {
  trained:
    `tabler lucide ph fluent mdi material-symbols f7 ion bi ri ant-design bx bxs iconoir mingcute uil eva gg jam ep
    icon-park-outline icon-park-solid majesticons tdesign mynaui hugeicons teenyicons akar-icons la prime flowbite ooui
    fa6-solid fa6-regular codicon ix proicons pajamas flat-color-icons fluent-color`.split(/\s+/),
  tuning: ['carbon', 'clarity', 'Papirus'],
  // They are measured only when named, and nothing may be tuned on them.
  final: ['heroicons', 'octicon', 'radix-icons', 'Adwaita', 'breeze'],
};
const THEME_FOLDERS = {
  Papirus: ['16x16/actions'],
  Adwaita: ['scalable/actions', 'scalable/ui', 'scalable/places', 'scalable/status', 'scalable/legacy'],
  breeze: ['actions/22'],
};

/** Each icon of a family as `{ name, svg }`. */
export async function iconsOf(family) {
  if (family in THEME_FOLDERS)
    return THEME_FOLDERS[family]
      .map((folder) => join('/usr/share/icons', family, folder))
      .flatMap((folder) => readdirSync(folder).map((file) => join(folder, file)))
      .filter((file) => file.endsWith('.svg'))
      .map((file) => ({ name: basename(file, '.svg'), svg: readFileSync(file, 'utf8') }));
  const packages = Object.values(FAMILIES)
    .flat()
    .filter((each) => !(each in THEME_FOLDERS))
    .map((each) => `@iconify-json/${each}@1`);
  const install = ['npm', 'install', '--prefix', 'icons', '--no-audit', '--no-fund', '--ignore-scripts', ...packages];
  const file = await installed(`icons/node_modules/@iconify-json/${family}/icons.json`, install);
  const { icons, width: usualWidth = 16, height: usualHeight = 16 } = JSON.parse(readFileSync(file, 'utf8'));
  return Object.entries(icons).map(([name, { body, left = 0, top = 0, width = usualWidth, height = usualHeight }]) => ({
    name,
    svg: `<svg xmlns="http://www.w3.org/2000/svg" viewBox="${left} ${top} ${width} ${height}">${body}</svg>`,
  }));
}
