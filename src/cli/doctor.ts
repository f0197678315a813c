import { examine, type DoctorOptions } from '../doctor/examine.ts';
import { withCheckup } from './checkup.ts';
import { interruptibleProgress } from './interrupt.ts';

export function doctor({ json, ...options }: DoctorOptions & { json?: boolean }): Promise<void> {
  const closing = options.desktop ? '' : 'To prove input and frames on a live guest, add --desktop.';
  return withCheckup(json, closing, (checkup) => examine(checkup, options, interruptibleProgress()));
}
