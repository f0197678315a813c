import { count } from '../core/names.ts';
import { Checkup, type Finding } from '../doctor/finding.ts';
import { printable } from '../report/terminal.ts';
import { printJson } from './print.ts';

const INDENT = ' '.repeat(6);

function print({ status, area, name, detail, remedy }: Finding): void {
  const text = printable([detail, ...(remedy ? [remedy] : [])].join('\n')).replaceAll('\n', `\n${INDENT}`);
  console.log(`${status.padEnd(INDENT.length)}${area}, ${name}: ${text}`);
}

/** Prints findings as they come, and sets the exit code. */
export async function withCheckup(
  json: boolean | undefined,
  closing: string,
  work: (checkup: Checkup) => Promise<void>,
): Promise<void> {
  const checkup = new Checkup(json ? () => undefined : print);
  await work(checkup);
  const amount = (status: Finding['status']): number =>
    checkup.findings.filter((finding) => finding.status === status).length;
  if (json) printJson(checkup.findings);
  else console.log(`\n${count(amount('fail'), 'failure')}, ${count(amount('warn'), 'warning')}. ${closing}`.trimEnd());
  process.exitCode = checkup.isMisconfigured ? 2 : amount('fail') > 0 ? 3 : 0;
}
