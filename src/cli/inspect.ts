import { DeskhandError } from '../core/errors.ts';
import { saveFile } from '../core/files.ts';
import { formatRegion, whole } from '../core/geometry.ts';
import { encodePng, loadImage, withOverlay } from '../image/image-file.ts';
import { describeTarget } from '../language/step-text.ts';
import { writeRegion, writeTarget } from '../language/target.ts';
import { openReader } from '../models/reader.ts';
import { loadModelsConfig, type DesktopChoice } from '../runner/project.ts';
import { inventoryOf, type Item } from '../scene/targets/inventory.ts';
import { interruptibleProgress } from './interrupt.ts';
import { printJson, printTable } from './print.ts';
import { annotations, frameOfDesktop } from './screenshot.ts';

const COLOURS: Partial<Record<Item['role'], string>> = {
  text: '#888',
  field: '#06d',
  dropdown: '#0a8',
  button: '#d60',
  icon: '#a80',
  dialog: '#d00',
};
const SHOWN_CHARACTERS = 24; // Of a value, so that the table stays narrow.
const TOGGLE_COLOUR = '#d0c';

export async function inspect(
  file: string | undefined,
  flags: DesktopChoice & { out?: string; models?: string; json?: boolean },
): Promise<void> {
  if (file && (flags.vm ?? flags.vnc))
    throw new DeskhandError('BAD_OPTION', 'Give a picture, or --vm or --vnc, not both.');
  const progress = interruptibleProgress();
  const config = (await loadModelsConfig(flags.models)).reader;
  const frame = file ? await loadImage(file) : await frameOfDesktop(flags, progress);
  const reader = await openReader(config);
  const items = await inventoryOf({ frame, bounds: whole(frame), reader, progress }).finally(() => reader.close());
  if (flags.out) {
    const marks = items.map(({ role, state, box }, index) => {
      const label =
        role === 'text'
          ? `${index + 1}`
          : [index + 1, role, state === 'enabled' ? '' : state].filter(Boolean).join(' ');
      return { box, label, colour: COLOURS[role] ?? TOGGLE_COLOUR };
    });
    await saveFile(flags.out, await encodePng(await withOverlay(frame, annotations(frame, marks))));
  }
  if (flags.json)
    return printJson(
      items.map((item) => ({
        ...item,
        box: writeRegion(item.box),
        target: writeTarget(item.target, undefined, 'none'),
      })),
    );
  const rows = items.map(({ role, state, enabled, selected, value, box, target }, index) => {
    const states = new Set([
      state === 'enabled' ? '' : state,
      enabled === false && 'disabled',
      selected && 'selected',
      value && JSON.stringify(value.length > SHOWN_CHARACTERS ? `${value.slice(0, SHOWN_CHARACTERS)}…` : value),
    ]);
    return [index + 1, role, formatRegion(box), [...states].filter(Boolean).join(' '), describeTarget(target)];
  });
  printTable([['NO.', 'ROLE', 'REGION', 'STATE', 'TARGET'], ...rows]);
}
