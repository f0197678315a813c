import { createHash } from 'node:crypto';
import type { RunResult } from '../runner/results.ts';
import { browserBundle, embeddedJson } from './bundles.ts';
import { heldPictures } from './held-pictures.ts';
import { reportState } from './view/report.ts';

/** One page, which holds its script, its state, and its pictures from under `out`. */
export function renderHtml(result: RunResult, out: string): string {
  const state = reportState(result);
  const { dataUrls, indices } = heldPictures(state, out);
  const script = browserBundle('report.js');
  const hash = createHash('sha256').update(script).digest('base64');
  // Whatever a name or a model's reply holds, the page runs its own script alone and reaches no network.
  const policy = `default-src 'none'; img-src 'self' data: file:; style-src 'unsafe-inline'; script-src 'sha256-${hash}'`;
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width">
<title>Deskhand report</title>
<style>${browserBundle('report.css')}</style>
<body>
<noscript>This report needs JavaScript. The same results are in results.json and junit.xml.</noscript>
<script type="application/json" id="state">${embeddedJson(state)}</script>
<script type="application/json" id="held">${embeddedJson(indices)}</script>
${dataUrls.map((data, index) => `<script type="text/plain" id="picture-${index}">${data}</script>`).join('\n')}
<script type="module">${script}</script>
</html>`;
}
