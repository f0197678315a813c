import { createHash } from 'node:crypto';
import type { RunResult } from '../runner/results.ts';
import { browserBundle, embeddedJson } from './bundles.ts';
import { dataUrlOf, heldPictures } from './held-pictures.ts';
import { reportState } from './view/report.ts';

/** One page, which holds its script, its state, and its pictures from under `out`. It comes in pieces, since it can be large. */
export function* renderHtml(result: RunResult, out: string): Iterable<string> {
  const state = reportState(result);
  const { paths, indices } = heldPictures(state, out);
  const script = browserBundle('report.js');
  const hash = createHash('sha256').update(script).digest('base64');
  // Whatever a name or a model's reply holds, the page runs its own script alone and reaches no network.
  const policy = `default-src 'none'; img-src 'self' data: file:; style-src 'unsafe-inline'; script-src 'sha256-${hash}'`;
  yield `<!doctype html>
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
`;
  for (const [index, path] of paths.entries())
    yield `<script type="text/plain" id="picture-${index}">${dataUrlOf(path)}</script>\n`;
  yield `<script type="module">${script}</script>
</html>`;
}
