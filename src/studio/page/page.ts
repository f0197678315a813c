import { html, Markup } from '../../report/markup.ts';
import { STYLE } from '../../report/page/style.ts';

const OWN_STYLE = new Markup(`
body { max-width: none; height: 100vh; margin: 0; padding: 0; display: grid; grid-template: auto minmax(0, 1fr) / minmax(0, 1fr) 30rem }
header { grid-column: 1 / -1; display: flex; flex-wrap: wrap; gap: .5rem 1.5rem; align-items: center; padding: .5rem 1rem; border-bottom: 1px solid var(--line) }
header h1 { margin: 0; font-size: 1.1rem } #toolbar, .views, .buttons, form { display: flex; flex-wrap: wrap; gap: .4rem; align-items: center }
select { font: inherit; max-width: 20rem } button { cursor: pointer } .recording { color: var(--bad); font-weight: bold }
main { display: grid; grid-template-rows: minmax(0, 1fr) auto; background: #8882 } #stage { position: relative; overflow: hidden } #screen { height: 100% }
#screen canvas { cursor: default !important } #picker { position: absolute; inset: 0; cursor: crosshair }
#outline { position: absolute; outline: 2px solid #e0f; outline-offset: 2px; pointer-events: none } #sight { margin: 0; padding: .3rem 1rem; min-height: 2.1rem }
aside { overflow: auto; padding: 0 1rem 1rem; border-left: 1px solid var(--line) } #status { position: sticky; top: 0; z-index: 1; background: Canvas; display: flow-root }
.busy { color: var(--warn) } form { margin: .4rem 0 } form label, textarea { width: 100% } form > input { flex: 1; min-width: 8rem }
textarea { font: 13px/1.5 ui-monospace, monospace; padding: .3rem; resize: vertical } aside .screens { grid-template-columns: minmax(0, 1fr) }
.draft > li { margin: .3rem 0 } .checks, .tests { list-style: none; margin: 0; padding: 0 } .checks { padding-left: 1rem }
.checks button { border: 0; background: none; color: var(--dim) } .tests li { display: flex; gap: .4rem; margin: .3rem 0; align-items: center } .tests span { flex: 1 }
body:has([value=review]:checked) { grid-template-columns: minmax(0, 1fr) } body:has([value=review]:checked) main { display: none }
body:has([value=review]:checked) .screens { grid-template-columns: repeat(2, minmax(0, 1fr)) }
body:not(:has([value=write]:checked)) #write, body:not(:has([value=run]:checked)) #running, body:not(:has([value=review]:checked)) #review { display: none }
@media (max-width: 900px) { body { height: auto; grid-template: auto 60vw auto / minmax(0, 1fr) } }`);

/** The frame of the page. Its panels come as events. `base` is the path that holds the token. */
export function studioPage(base: string, vncPassword: string): string {
  const view = (value: string, label: string): Markup =>
    html`<label><input type="radio" name="view" value="${value}" ${value === 'write' && 'checked'}> ${label}</label>`;
  return html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>Deskhand studio</title>
<link rel="icon" href="data:,">
<style>${STYLE}${OWN_STYLE}</style>
<body data-base="${base}" data-password="${vncPassword}">
<header><h1>Deskhand studio</h1><div class="views">${view('write', 'Write')}${view('run', 'Run')}${view('review', 'Review')}</div><div id="toolbar"></div></header>
<main><div id="stage"><div id="screen"></div><div id="outline" hidden></div><div id="picker" hidden></div></div><p id="sight"></p></main>
<aside><div id="status" role="status"></div>
<div id="write"><div id="draft"></div>
<p class="buttons"><button type="button" id="point">Add a check by pointing</button><button type="button" data-command="discard" data-confirm="Discard these steps?">Discard</button></p>
<h3>Run a step</h3>
<form data-command="try"><textarea name="text" aria-label="Step to run" rows="2" placeholder="open: https://example.com" required></textarea><button>Run step</button></form>
<h3>Save</h3>
<form data-command="save-test"><input name="name" aria-label="Name of the test" placeholder="Name of the test" required><button>Save as test</button></form>
<details><summary>As a flow of the playbook</summary><form data-command="save-flow"><input name="goal" aria-label="Goal" placeholder="Create an invoice for \${customer}" required>
<textarea name="text" aria-label="Values" rows="2" placeholder="customer=Acme"></textarea><button>Save as flow</button></form></details></div>
<div id="running"><div id="tests"></div><div id="run"></div><div id="controls"></div></div>
<div id="review"></div></aside>
<script type="module" src="${base}/pictures.js"></script>
<script type="module" src="${base}/studio.js"></script>
</html>`.source;
}
