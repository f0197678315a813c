// tsx draw-icons.ts FOLDER draws the icons that are trained on, as one byte of meaning and a square of ink each.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { FAMILIES, iconsOf } from '../../bench/icons/families.ts';
import { meaningOf } from '../../bench/icons/meanings.ts';
import { ICON_NAMES } from '../../src/scene/detect/classes.ts';

const SIDE = 64;
const PER_SHEET = 200;
const OTHERS_PER_FAMILY = 450;
const SIGNS = [...'ABCDEFGHKLMNPRSUVWYZabdefgkmnprsuy0123456789%&@#$', 'OK', 'on', 'to', 'px', 'Aa', 'ID', '10'];

const drawn = [];
for (const family of FAMILIES.trained) {
  const all = (await iconsOf(family)).map((icon) => ({ ...icon, meaning: meaningOf(icon.name) }));
  const others = all.filter(({ meaning }) => meaning === 'other');
  const stride = Math.ceil(others.length / OTHERS_PER_FAMILY);
  // Fluent draws each icon in many sizes.
  const named = all.filter(({ name, meaning }) => ICON_NAMES.includes(meaning) && !/-(10|12|28|32|48)-/.test(name));
  drawn.push(...named, ...others.filter((_, at) => at % stride === 0));
}
for (const font of ['DejaVu Sans', 'Inter', 'Liberation Serif'])
  for (const sign of SIGNS) {
    const text = `<text x="2" y="18" font-size="14" font-family="${font}">${sign.replace('&', '&amp;')}</text>`;
    drawn.push({ meaning: 'other', svg: `<svg viewBox="0 0 24 24">${text}</svg>` });
  }

const records = [];
for (let first = 0; first < drawn.length; first += PER_SHEET) {
  const icons = drawn.slice(first, first + PER_SHEET);
  const placed = icons.map(({ svg }, at) =>
    svg.replace('<svg', `<svg y="${at * SIDE}" width="${SIDE}" height="${SIDE}"`),
  );
  const sheet = `<svg xmlns="http://www.w3.org/2000/svg" width="${SIDE}" height="${icons.length * SIDE}">${placed.join('')}</svg>`;
  const rgb = await sharp(Buffer.from(sheet)).flatten({ background: 'white' }).raw().toBuffer();
  for (const [at, { meaning }] of icons.entries()) {
    const record = Buffer.alloc(1 + SIDE * SIDE, meaning === 'other' ? ICON_NAMES.length : ICON_NAMES.indexOf(meaning));
    for (let pixel = 0, from = 3 * at * SIDE * SIDE; pixel < SIDE * SIDE; pixel++, from += 3)
      record[1 + pixel] = 255 - Math.min(rgb[from], rgb[from + 1], rgb[from + 2]);
    records.push(record);
  }
}
mkdirSync(process.argv[2], { recursive: true });
writeFileSync(join(process.argv[2], 'icons.bin'), Buffer.concat(records));
console.log(
  `${records.length} icons, ${drawn.filter(({ meaning }) => meaning !== 'other').length} of them with a meaning.`,
);
