import { Markup } from '../markup.ts';

export const STYLE = new Markup(`
:root { color-scheme: light dark; --good: light-dark(#1a7f37, #56d364); --bad: light-dark(#c22, #ff7b72);
  --warn: light-dark(#8a5a00, #e3b341); --dim: light-dark(#59636e, #9aa4af); --line: #8885 }
* { box-sizing: border-box } [hidden] { display: none !important }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 76rem; margin: 0 auto 4rem; padding: 0 1rem; overflow-wrap: anywhere }
h1 { font-size: 1.4rem; margin: 1rem 0 0 } h2, h3 { font-size: 1.05rem; margin: .8rem 0 .3rem }
nav { position: sticky; top: 0; z-index: 1; background: Canvas; padding: .6rem 0; display: flex; flex-wrap: wrap; gap: .4rem 1rem; align-items: center }
input, button { font: inherit } nav input[type=search] { flex: 1; min-width: 8rem }
.test { border: 1px solid var(--line); border-radius: 6px; padding: .5rem 1rem; margin: .6rem 0; scroll-margin: 4rem }
.attempt { border-top: 1px solid var(--line); margin-top: .8rem } .failures { padding-left: 1.5rem }
dl { display: grid; grid-template-columns: fit-content(40%) 1fr; gap: 0 1rem; margin: .4rem 0 } dt { color: var(--dim) } dd { margin: 0 }
summary { cursor: pointer; overflow-wrap: anywhere; scroll-margin: 4rem } summary:focus { outline: 2px solid Highlight }
summary small { margin-left: .4rem } .test > summary small { float: right }
pre { background: #8881; padding: .7rem; margin: .5rem 0; white-space: pre-wrap; overflow-wrap: anywhere }
pre.why { border-left: 4px solid var(--bad) } code, pre { font: 13px/1.5 ui-monospace, monospace }
ol { padding-left: 2rem; margin: .3rem 0 } li p { margin: .1rem 0 .1rem 1rem; overflow-wrap: anywhere }
small, figcaption, .skipped { color: var(--dim) } .passed, ins { color: var(--good) } .healed, .flaky, .warning { color: var(--warn) }
.failed, .blocked, .uncertain, .error, del { color: var(--bad) } ins, del { text-decoration: none }
.screens, .sides { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: .6rem; margin: .4rem 0 }
figure { margin: 0; cursor: zoom-in } .picture { position: relative } figcaption { font-size: 13px }
.picture img { display: block; width: 100%; height: auto; outline: 1px solid var(--line) }
.picture svg { position: absolute; inset: 0; fill: none; stroke: #e0f; stroke-width: 2 } svg * { vector-effect: non-scaling-stroke }
svg .evidence { stroke: #0a4 } svg .rival { stroke: #e60 } svg text { fill: #e60; stroke: none; font-weight: bold }
.viewer[open] { display: flex; flex-direction: column; width: 100%; height: 100%; max-width: none; max-height: none; border: 0; padding: 0 .6rem .6rem }
.viewer .close { margin-left: auto } .viewer .stage { overflow: auto; cursor: pointer } .choices { display: flex; flex-wrap: wrap; gap: .3rem }
.viewer:has([name=actual]:checked) .picture { width: max-content } .viewer:has([name=actual]:checked) img { width: revert-layer }
.viewer:not(:has([name=marks]:checked)) svg { display: none } [aria-pressed=true] { font-weight: bold; outline: 2px solid Highlight }
@media (max-width: 768px) {
  .screens, .sides { grid-template-columns: minmax(0, 1fr) } .test { padding: .5rem } ol { padding-left: 1.4rem }
  .test > summary small { float: none; display: block; margin: 0 } body > nav { position: static }
}`);
