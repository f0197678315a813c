import { DeskhandError } from '../core/errors.ts';
import { count } from '../core/names.ts';
import { samplesIn } from '../eval/samples.ts';
import { tryWidths, WIDTHS } from '../eval/widths.ts';
import { openReader } from '../models/reader.ts';
import { loadModelsConfig } from '../runner/project.ts';
import { interruptibleProgress } from './interrupt.ts';
import { printJson, printTable } from './print.ts';

interface Flags {
  text?: string[];
  widths?: number[];
  json?: boolean;
}

const LOST_SHOWN = 3;

export async function evalWidths(paths: string[], { text = [], widths = WIDTHS, json }: Flags): Promise<void> {
  const reader = await openReader((await loadModelsConfig()).reader);
  const progress = interruptibleProgress();
  const report = await tryWidths(samplesIn(paths, text, reader, progress), widths, reader, progress).finally(() =>
    reader.close(),
  );
  if (!report)
    throw new DeskhandError(
      'BAD_OPTION',
      `No frame under ${paths.join(', ')} shows a text that a check needs. Give baselines, recordings, or PNGs with --text.`,
    );
  if (json) return printJson(report);

  const { trials, recommended } = report;
  const saved = (tokens: number): string => `${Math.round(100 * (1 - tokens / trials[0]!.tokens))}%`;
  console.log(`${count(report.texts, 'text')} on ${count(report.frames, 'frame')}\n`);
  printTable([
    ['Width', 'Tokens', 'Saved', 'Lost', ''],
    ...trials.map(({ width, tokens, lost }) => {
      const examples = [...new Set(lost.map((each) => JSON.stringify(each.text)))].slice(0, LOST_SHOWN);
      return [width, tokens, saved(tokens), lost.length, examples.join(', ')];
    }),
  ]);
  console.log(
    recommended === trials[0]
      ? `\nKeep the full width, ${recommended.width}: no smaller one holds every text.`
      : `\nSet "maxWidth: ${recommended.width}" in models.config.yaml. It loses no text, and saves ${saved(recommended.tokens)} of a frame's tokens.`,
  );
}
