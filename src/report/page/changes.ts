import type { PlaybookUpdate } from '../../playbook/write-back.ts';
import { html, type Markup } from '../markup.ts';
import { describeUpdate } from '../wording.ts';

/** A playbook as it is, beside what it would become. */
export function playbookChange(update: PlaybookUpdate): Markup {
  const lines = update.diff.split(/(?<=\n)/).slice(2);
  const side = (title: string, own: '+' | '-'): Markup => {
    const shown = lines.filter((line) => [own, ' ', '@'].includes(line[0]!));
    const marked = shown.map((line) => {
      if (line.startsWith('@')) return '⋯\n';
      return line[0] === '+' ? html`<ins>${line}</ins>` : line[0] === '-' ? html`<del>${line}</del>` : line;
    });
    return html`<div><small>${title}</small><pre>${marked}</pre></div>`;
  };
  const sides = update.diff && html`<div class="sides">${side('Before', '-')}${side('After', '+')}</div>`;
  return html`<p><code>${update.file}</code>: ${describeUpdate(update)}</p>${sides}`;
}
