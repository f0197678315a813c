import { saveFile } from '../core/files.ts';
import { loadDesktopConfig, type DesktopChoice } from '../runner/project.ts';
import { encodePng } from '../vision/image-file.ts';
import { openDesktop } from '../vm/start.ts';
import { interruptibleProgress } from './interrupt.ts';

export async function screenshot(file: string, choice: DesktopChoice): Promise<void> {
  const progress = interruptibleProgress();
  const desktop = await openDesktop(await loadDesktopConfig(choice), process.env, 'look', progress);
  try {
    const { frame } = await desktop.screen.settle(progress);
    await saveFile(file, await encodePng(frame));
    console.log(`${file}  ${frame.width}x${frame.height}`);
  } finally {
    await desktop.close();
  }
}
