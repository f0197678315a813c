import type { JSX } from 'preact';
import type { TestStatus } from '../../report/view/types.ts';
import { Icon, type IconName } from './icon.tsx';

const LOOKS: Record<TestStatus | 'unrun', [IconName, tone: 'good' | 'bad' | 'warn' | 'dim' | 'accent']> = {
  passed: ['passed', 'good'],
  healed: ['healed', 'warn'],
  flaky: ['warning', 'warn'],
  failed: ['failed', 'bad'],
  blocked: ['failed', 'bad'],
  uncertain: ['warning', 'bad'],
  error: ['warning', 'bad'],
  skipped: ['skipped', 'dim'],
  running: ['running', 'accent'],
  unrun: ['unrun', 'dim'],
};

export const toneOf = (status: TestStatus): string => LOOKS[status][1];

export function StatusIcon({ status = 'unrun' }: { status?: TestStatus | 'unrun' }): JSX.Element {
  const [icon, tone] = LOOKS[status];
  const name = status === 'unrun' ? 'not run' : status;
  return (
    <span class={`status ${tone}`} role="img" aria-label={name} title={name}>
      <Icon name={icon} />
    </span>
  );
}

export function StatusBadge({ status }: { status: TestStatus }): JSX.Element {
  return <span class={`badge ${toneOf(status)}`}>{status}</span>;
}
