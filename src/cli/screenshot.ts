import { create } from 'xmlbuilder2';
import { saveFile } from '../core/files.ts';
import { centre, formatPoint, formatRegion, grow, whole, type Region, type Size } from '../core/geometry.ts';
import { Progress } from '../core/progress.ts';
import type { Frame } from '../image/frame.ts';
import { encodePng, withOverlay } from '../image/image-file.ts';
import { openReader } from '../models/reader.ts';
import { printable } from '../report/terminal.ts';
import { loadDesktopConfig, loadModelsConfig, type DesktopChoice } from '../runner/project.ts';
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
  const frame = await frameOfDesktop(flags, progress);
  const lines = reader ? await reader.read(frame, whole(frame), progress).finally(() => reader.close()) : [];
  const marks = lines.map(({ text, box }, index) => ({
    box,
    label: `${index + 1} ${printable(text)}`,
    colour: '#b0a',
  }));
  await saveFile(file, await encodePng(await withOverlay(frame, annotations(frame, marks))));
  if (flags.json) return printJson(lines.map(({ text, box }) => ({ text, ...centre(box), box })));
  const rows = lines.map(({ text, box }, index) => [index + 1, formatPoint(centre(box)), formatRegion(box), text]);
  if (flags.annotate) printTable([['NO.', 'CENTRE', 'REGION', 'TEXT'], ...rows]);
  console.log(`${file}  ${frame.width}x${frame.height}`);
}

export async function frameOfDesktop(choice: DesktopChoice, progress: Progress): Promise<Frame> {
  const desktop = await openDesktop(await loadDesktopConfig(choice), process.env, 'look', progress);
  return (await desktop.screen.settle(progress).finally(() => desktop.close())).frame;
}

export function annotations(size: Size, boxes: { box: Region; label: string; colour: string }[]): string {
  const svg = create().ele('http://www.w3.org/2000/svg', 'svg', {
    width: size.width,
    height: size.height,
    'font-family': 'sans-serif',
    'font-size': 10,
  });
  for (const { box, label, colour } of boxes) {
    const { x, y, width, height } = grow(box, 2);
    const place = { x, y: y > LABEL_PX ? y - 2 : y + height + 10 };
    svg.ele('rect', { x, y, width, height, fill: 'none', stroke: colour });
    svg.ele('text', { ...place, stroke: '#fff', 'stroke-width': 3 }).txt(label);
    svg.ele('text', { ...place, fill: colour }).txt(label);
  }
  return svg.end({ headless: true });
}
