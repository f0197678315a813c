import { embeddedJson } from '../../report/bundles.ts';

/** The page is empty until its script draws it. `base` is the path that holds the token, and needs no escaping. */
export function studioPage(base: string, settings: { vncPassword: string; isRecorder: boolean }): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>Deskhand studio</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="${base}/studio.css">
<body>
<script type="application/json" id="settings">${embeddedJson({ base, ...settings })}</script>
<script type="module" src="${base}/studio.js"></script>
</html>`;
}
