import { saveFile } from '../core/files.ts';
import { centre, formatPoint, formatRegion, grow, whole, type Size } from '../core/geometry.ts';
import { openReader } from '../models/reader.ts';
import { html } from '../report/markup.ts';
import { printable } from '../report/terminal.ts';
import { loadDesktopConfig, loadModelsConfig, type DesktopChoice } from '../runner/project.ts';
import { encodePng, withOverlay } from '../vision/image-file.ts';
import type { ReadLine } from '../vision/text/reader.ts';
import { openDesktop } from '../vm/providers.ts';
import { interruptibleProgress } from './interrupt.ts';
import { printJson, printTable } from './print.ts';

const LABEL_PX = 12; // The room that a label needs above its box.

export async function screenshot(
  file: string,
  flags: DesktopChoice & { annotate?: boolean; models?: string; json?: boolean },
): Promise<void> {
  const progress = interruptibleProgress();
  const reader = flags.annotate ? await openReader((await loadModelsConfig(flags.models)).reader) : undefined;
  const desktop = await openDesktop(await loadDesktopConfig(flags), process.env, 'look', progress);
  const { frame } = await desktop.screen.settle(progress).finally(() => desktop.close());
  const lines = reader ? await reader.read(frame, whole(frame), progress).finally(() => reader.close()) : [];
  await saveFile(file, await encodePng(await withOverlay(frame, annotations(frame, lines))));
  if (flags.json) return printJson(lines.map(({ text, box }) => ({ text, ...centre(box), box })));
  const rows = lines.map(({ text, box }, index) => [index + 1, formatPoint(centre(box)), formatRegion(box), text]);
  if (flags.annotate) printTable([['NO.', 'CENTRE', 'REGION', 'TEXT'], ...rows]);
  console.log(`${file}  ${frame.width}x${frame.height}`);
}

function annotations(size: Size, lines: ReadLine[]): string {
  const marks = lines.map(({ text, box }, index) => {
    const { x, y, width, height } = grow(box, 2);
    const label = html`x="${x}" y="${y > LABEL_PX ? y - 2 : y + height + 10}">${index + 1} ${printable(text)}`;
    return html`<rect x="${x}" y="${y}" width="${width}" height="${height}" fill="none" stroke="#d0c"/><text stroke="#fff" stroke-width="3" ${label}</text><text fill="#a09" ${label}</text>`;
  });
  return html`<svg xmlns="http://www.w3.org/2000/svg" width="${size.width}" height="${size.height}" font-family="sans-serif" font-size="10">${marks}</svg>`
    .source;
}
