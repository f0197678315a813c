// What it costs to read and to inspect a new screen. FOLDER adds the default reader of release 69435cb, built there.
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { cloneFrame } from '../src/image/frame.ts';
import { loadImage } from '../src/image/image-file.ts';
import { createReader } from '../src/reader/readers.ts';
import { inventoryOf } from '../src/scene/targets/inventory.ts';
import { TUNING } from './corpus/splits.ts';
import { screensIn } from './corpus/truth.ts';
import { capture, launchBrowser, openPage } from './lib/browser.ts';
import { manifestIn, screensOf, SETS } from './lib/real-screens.ts';
import { formatRounded, viewOf } from './lib/tally.ts';

const SHEET = { rows: 72, columns: 28, width: 2560, height: 1440 };
const WARM_UP_SCREENS = 3; // Read first and not timed, so that each reader is loaded and compiled.
const INSPECTED_STRIDE = 4;
const MS_PER_TICK = 10; // Of Linux's process table.

export async function run({ folder }) {
  const screens = [];
  for (const app of SETS.tuning) {
    const own = await screensOf(app);
    for (const { file } of manifestIn(own)) screens.push(await loadImage(join(own, file)));
  }
  const frames = screens.filter(({ width, height }) => width === 1280 && height === 800);
  const sheet = await sheetOfNumbers();
  const makers = { WebAssembly: () => readerOn('1'), Native: () => readerOn('') };
  if (folder) makers['69435cb'] = (await import(resolve(folder, 'dist/vision/text/readers.js'))).createReader;
  const rows = {
    'All the text of a screen, CPU ms': {},
    'notSee on 2,016 cells, ms': {},
    'A whole inspect, CPU ms': {},
  };
  const [onScreen, onSheet, onInspect] = Object.values(rows);
  for (const [name, create] of Object.entries(makers)) {
    const reader = await create();
    const readAll = async (some) => {
      for (const { frame, bounds, progress } of some.map((each) => viewOf(cloneFrame(each), reader)))
        await reader.readAll(frame, bounds, progress);
    };
    await readAll(frames.slice(0, WARM_UP_SCREENS));
    await setTimeout(2000);
    const before = cpuMs(process.pid);
    await readAll(frames.slice(WARM_UP_SCREENS));
    onScreen[name] = formatRounded((cpuMs(process.pid) - before) / (frames.length - WARM_UP_SCREENS));

    const { frame, progress } = viewOf(cloneFrame(sheet), reader);
    const start = performance.now();
    const { matches, doubts } = await reader.find(frame, '#DIV/0!', { strictness: 'lookalike' }, progress);
    const isAbsent = matches.length + doubts.length === 0;
    onSheet[name] = formatRounded(performance.now() - start) + (isAbsent ? '' : ', and it fails');
    await reader.close();
    const released = name === '69435cb' && (await import(resolve(folder, 'dist/vision/targets/inventory.js')));
    onInspect[name] = await inspectMs(await create(), released.inventoryOf ?? inventoryOf, name === 'Native' ? 1 : 0);
  }
  return [{ heading: 'Work', rows }];
}

/** The scene remembers what it has seen, so each of this build's two runtimes gets its own share of the screens. */
async function inspectMs(reader, inspect, share) {
  const screens = TUNING.flatMap(screensIn).filter(({ truth }) => truth.hasAllTexts && truth.scale === 1);
  const frames = await Promise.all(
    screens.filter((_, at) => at % INSPECTED_STRIDE === share).map(({ file }) => loadImage(file)),
  );
  for (const frame of frames.slice(0, WARM_UP_SCREENS)) await inspect(viewOf(frame, reader));
  await setTimeout(2000);
  const before = cpuMs(process.pid);
  for (const frame of frames.slice(WARM_UP_SCREENS)) await inspect(viewOf(frame, reader));
  const each = (cpuMs(process.pid) - before) / (frames.length - WARM_UP_SCREENS);
  await reader.close();
  return formatRounded(each);
}

function readerOn(webAssembly) {
  process.env.DESKHAND_WEBASSEMBLY = webAssembly;
  return createReader();
}

/** That of a process, with its threads and the processes that it has started. */
function cpuMs(pid) {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 13).map(Number);
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean);
  return children.reduce((sum, child) => sum + cpuMs(child), (user + system) * MS_PER_TICK);
}

async function sheetOfNumbers() {
  const cell = (row, column) => `<td>${(((row * SHEET.columns + column) * 37) / 10 + 101).toFixed(1)}`;
  const line = (_, row) => `<tr>${Array.from({ length: SHEET.columns }, (__, column) => cell(row, column)).join('')}`;
  const browser = await launchBrowser();
  const page = await openPage(browser, SHEET);
  await page.setContent(`<style>td { border: 1px solid #ccc; width: 82px; text-align: right }</style>
    <table style="font: 13px 'Liberation Sans'; border-collapse: collapse">${Array.from({ length: SHEET.rows }, line).join('')}`);
  const frame = await capture(page);
  await browser.close();
  return frame;
}
