import { render } from 'preact';
import type { ReportState } from '../../report/view/types.ts';
import { PictureSource } from '../shared/picture.tsx';
import { Report } from './report.tsx';

const textOf = (id: string): string => document.getElementById(id)!.textContent;
const state = JSON.parse(textOf('state')) as ReportState;
const held = new Map(Object.entries(JSON.parse(textOf('held')) as Record<string, number>));

/** A picture that the page does not hold comes from the file beside it. */
const sourceOf = (address: string): string => (held.has(address) ? textOf(`picture-${held.get(address)}`) : address);

document.title = `Deskhand: ${state.summary}`;
render(
  <PictureSource.Provider value={sourceOf}>
    <Report state={state} />
  </PictureSource.Provider>,
  document.body.appendChild(document.createElement('div')),
);
