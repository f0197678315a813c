// Saves what a page shows, with the lines that Deskhand finds on it and the characters that its DOM says are there.
import { writeFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { encloses, grow } from '../../../src/core/geometry.ts';
import { loadImage } from '../../../src/image/image-file.ts';
import { layoutOf } from '../../../src/reader/layout.ts';
import { findStrokeLines } from '../../../src/reader/strokes/lines.ts';

interface Character {
  text: string;
  /** Left, top, right and bottom, in pixels of the screen. */
  box: number[];
  isStruck: boolean;
  followsSpace: boolean;
}

/** `isComplete` says that the page has no text which its DOM does not list, as a picture or a field may have. */
export async function saveScreen(page: Page, path: string, isComplete: boolean): Promise<void> {
  // tsx wraps named functions in a helper that the page does not have.
  await page.evaluate('globalThis.__name = (fn) => fn');
  const characters = await page.evaluate(charactersInPage);
  const png = await page.screenshot({ animations: 'disabled' });
  const frame = await loadImage(png);
  const found = layoutOf(frame).lines;
  const others = [...layoutOf(frame, 'faint').lines, ...(await findStrokeLines(frame)).map(({ box }) => box)];
  const lines = [...found, ...others.filter((line) => !found.some((known) => encloses(grow(known, 2), line)))];
  writeFileSync(`${path}.png`, png);
  writeFileSync(`${path}.json`, JSON.stringify({ isComplete, lines, characters }));
}

function charactersInPage(): Character[] {
  const ICON = '\ufffc';
  const characters: Character[] = [];
  const boxOf = ({ left, top, right, bottom }: DOMRect): number[] =>
    [left, top, right, bottom].map((side) => side * devicePixelRatio);
  const isShown = (element: Element): boolean =>
    element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  const isInFront = (element: Element, { x, y, width, height }: DOMRect): boolean =>
    y < innerHeight && element.contains(document.elementFromPoint(x + width / 2, y + height / 2));

  const segmenter = new Intl.Segmenter();
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  let before = ' ';
  while (walker.nextNode()) {
    const node = walker.currentNode as Text;
    const preceding = before.slice(-1) + node.data;
    before = preceding;
    const owner = node.parentElement!;
    const style = getComputedStyle(owner);
    const isCutShort = style.textOverflow === 'ellipsis' && owner.scrollWidth > owner.clientWidth;
    range.selectNodeContents(node);
    const [firstRow] = range.getClientRects();
    if (!firstRow || !isShown(owner) || !isInFront(owner, firstRow)) continue;
    if (isCutShort || style.textTransform === 'capitalize' || owner.closest('.icon')) continue;
    for (const { segment, index } of segmenter.segment(node.data)) {
      if (!segment.trim()) continue;
      range.setStart(node, index);
      range.setEnd(node, index + segment.length);
      characters.push({
        text: style.textTransform === 'uppercase' ? segment.toUpperCase() : segment,
        box: boxOf(range.getBoundingClientRect()),
        isStruck: style.textDecorationLine.includes('line-through'),
        followsSpace: /\s/.test(preceding[index]!),
      });
    }
  }
  for (const icon of document.querySelectorAll('.icon, svg, [type=checkbox], [type=radio]')) {
    const box = icon.getBoundingClientRect();
    if (isShown(icon) && box.width > 4 && box.width < 2.2 * box.height && box.y < innerHeight)
      characters.push({ text: ICON, box: boxOf(box), isStruck: false, followsSpace: true });
  }
  return characters;
}
