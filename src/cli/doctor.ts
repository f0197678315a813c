import { count } from '../core/names.ts';
import { examine, type DoctorOptions } from '../doctor/examine.ts';
import { Checkup, type Finding } from '../doctor/finding.ts';
import { interruptibleProgress } from './interrupt.ts';
import { printJson } from './print.ts';

const INDENT = ' '.repeat(6);

function print({ status, area, name, detail, remedy }: Finding): void {
  console.log(
    `${status.padEnd(INDENT.length)}${area}, ${name}: ${[detail, ...(remedy ? [remedy] : [])].join('\n').replaceAll('\n', `\n${INDENT}`)}`,
  );
}

export async function doctor({ json, ...options }: DoctorOptions & { json?: boolean }): Promise<void> {
  const checkup = new Checkup(json ? () => undefined : print);
  await examine(checkup, options, interruptibleProgress());
  const amount = (status: Finding['status']): number =>
    checkup.findings.filter((finding) => finding.status === status).length;
  if (json) printJson(checkup.findings);
  else
    console.log(
      `\n${count(amount('fail'), 'failure')}, ${count(amount('warn'), 'warning')}.${options.desktop ? '' : ' To prove input and frames on a live guest, add --desktop.'}`,
    );
  process.exitCode = checkup.isMisconfigured ? 2 : amount('fail') > 0 ? 3 : 0;
}
