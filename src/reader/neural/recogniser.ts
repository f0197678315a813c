import type { Region } from '../../core/geometry.ts';
import type { Progress } from '../../core/progress.ts';
import type { Frame } from '../../image/frame.ts';
import { countingSigns } from '../alphabet.ts';
import { isUnspelt, lineText } from '../placed-words.ts';
import type { Reading, LineRecogniser, Rival } from '../recogniser.ts';
import { hasUnspacedScript } from '../scripts.ts';
import { VIEWS, type PpOcr } from './pp-ocr.ts';

/** PP-OCR reads the lines that have Chinese or Japanese in them, and the built-in network all the others. */
export class PpOcrRecogniser implements LineRecogniser {
  readonly name: string;
  readonly advice = 'The model under "reader:" does not know it. Use "expect" or an "image".';

  constructor(
    private readonly network: PpOcr,
    private readonly builtIn: LineRecogniser,
  ) {
    this.name = `${network.name} ${builtIn.name}`;
  }

  unreadable(text: string): string | undefined {
    const isKnown = (sign: string): boolean => hasUnspacedScript(text) && this.network.signs.has(sign);
    return countingSigns(text).find((sign) => !isKnown(sign) && this.builtIn.unreadable(sign));
  }

  async read(frame: Frame, lines: readonly Region[], progress: Progress): Promise<Reading[]> {
    const readings: Reading[] = [];
    for (const [index, first] of (await this.builtIn.read(frame, lines, progress)).entries()) {
      const rivals = mayBeForeign(first) ? await progress.race(this.network.read(frame, lines[index]!, 0)) : [];
      const text = lineText(rivals[0]?.words ?? []);
      readings.push(hasUnspacedScript(text) ? { text, stretches: [rivals] } : first);
    }
    return readings;
  }

  /** One wrong character of a script with thousands can be very sure of itself, so several views are averaged. */
  async readClosely(frame: Frame, line: Region, progress: Progress): Promise<Reading> {
    const [first] = await this.read(frame, [line], progress);
    if (!hasUnspacedScript(first!.text)) return this.builtIn.readClosely(frame, line, progress);
    const rivals = new Map<string, Rival>();
    for (const view of VIEWS.keys())
      for (const { words, probability } of await progress.race(this.network.read(frame, line, view))) {
        const same = rivals.get(lineText(words)) ?? { words, probability: 0 };
        rivals.set(lineText(words), { ...same, probability: same.probability + probability / VIEWS.length });
      }
    return { ...first!, stretches: [[...rivals.values()].sort((a, b) => b.probability - a.probability)] };
  }

  warmUp(): void {
    this.builtIn.warmUp();
  }

  close(): void {
    this.builtIn.close();
    this.network.close();
  }
}

const mayBeForeign = ({ stretches }: Reading): boolean => stretches.some(([best]) => best!.words.some(isUnspelt));
