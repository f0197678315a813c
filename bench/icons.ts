// Icons of families that the network was not trained on, drawn as a screen would show them and named by shape alone.
import sharp from 'sharp';
import { centre, contains } from '../src/core/geometry.ts';
import { loadImage } from '../src/image/image-file.ts';
import { sceneOf } from '../src/scene/scene.ts';
import { nameOfIcon } from '../src/scene/targets/by-icon.ts';
import { FAMILIES, iconsOf } from './icons/families.ts';
import { meaningOf } from './icons/meanings.ts';
import { Tally } from './lib/tally.ts';

const COMMON =
  `add back close copy delete down download edit filter forward help home info menu more open play refresh save
  search settings stop up upload user`.split(/\s+/);
const OTHERS_PER_FAMILY = 60;
const ROWS = 12;
const COLUMNS = 4;
/** The side of an icon at 1x, the scale, and whether the theme is dark. */
const LOOKS = [
  [16, 1, false],
  [20, 1, true],
  [16, 2, false],
];

export async function run({ folders }) {
  const tally = new Tally();
  for (const family of FAMILIES[folders[0] ?? 'tuning']) {
    const all = (await iconsOf(family)).map((icon) => ({ ...icon, meaning: meaningOf(icon.name) }));
    const others = all.filter(({ meaning }) => meaning === 'other');
    const stride = Math.ceil(others.length / OTHERS_PER_FAMILY);
    const icons = [
      ...all.filter(({ meaning }) => COMMON.includes(meaning)),
      ...others.filter((_, at) => at % stride === 0),
    ];
    for (const look of LOOKS)
      for (let first = 0; first < icons.length; first += ROWS * COLUMNS) {
        const drawn = icons.slice(first, first + ROWS * COLUMNS);
        const { frame, boxes } = await tableOf(drawn, look);
        const scene = sceneOf(frame);
        for (const [at, { name, meaning }] of drawn.entries()) {
          const pictures = scene.pictures().filter(({ box }) => contains(boxes[at], centre(box)));
          const given = pictures.length === 1 ? nameOfIcon(scene, boxes[at]) : undefined;
          const count = (column, hit, isMiss) =>
            tally.count(family, column, hit, isMiss && `${name} ${look} ${given ?? `${pictures.length} icons`}`);
          if (meaning === 'other')
            count('Another icon gets a common name', COMMON.includes(given), COMMON.includes(given));
          else {
            count('Right', given === meaning, given !== meaning);
            count('Wrong', !!given && given !== meaning, false);
          }
        }
      }
  }
  tally.addTotals('All');
  return [tally.table('Family')];
}

/** A table whose rows end in icons, side by side. */
async function tableOf(icons, [side, scale, isDark]) {
  const boxes = icons.map((_, at) => ({
    x: (400 + (at % COLUMNS) * (side + 14)) * scale,
    y: (30 + Math.floor(at / COLUMNS) * 40) * scale,
    width: side * scale,
    height: side * scale,
  }));
  const rows = Array.from({ length: ROWS }, (_, row) => {
    const y = 30 + 40 * row;
    return `<text x="30" y="${y + 14}">Delivery note ${100 + row}</text><text x="220" y="${y + 14}">Waiting for pickup</text>
<rect x="20" y="${y + 29}" width="560" height="1" fill="#ddd"/>`;
  });
  const page = `<svg xmlns="http://www.w3.org/2000/svg" width="${600 * scale}" height="${540 * scale}" viewBox="0 0 600 540"
font-family="Liberation Sans" font-size="14"><rect width="600" height="540" fill="#fff"/>${rows.join('')}</svg>`;
  const pictures = [];
  for (const [at, { svg }] of icons.entries()) {
    // Papirus draws its symbols in a light grey, for dark panels.
    const dark = Buffer.from(svg.replaceAll('#dfdfdf', '#444'));
    const input = await sharp(dark)
      .resize(side * scale, side * scale, { fit: 'contain', background: '#0000' })
      .png()
      .toBuffer();
    pictures.push({ input, left: boxes[at].x, top: boxes[at].y });
  }
  const light = await sharp(Buffer.from(page)).composite(pictures).png().toBuffer();
  const frame = await loadImage(isDark ? await sharp(light).negate({ alpha: false }).png().toBuffer() : light);
  return { frame, boxes };
}
