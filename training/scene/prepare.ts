// tsx prepare.ts FOLDER [APP...] cuts the corpus into what the networks take and should answer, with Deskhand's own code.
// Each app gets a file of patches, in which none is repeated, and a line of JSON for each screen.
import { createHash } from 'node:crypto';
import { appendFileSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { DESKTOP_APPS } from '../../bench/corpus/desktop-apps.ts';
import { FINAL, TUNING } from '../../bench/corpus/splits.ts';
import { asDrawn, CORPUS, screensIn } from '../../bench/corpus/truth.ts';
import { WEB_APPS } from '../../bench/corpus/web-walk.ts';
import { seeded } from '../../bench/lib/random.ts';
import { loadImage } from '../../src/image/image-file.ts';
import { graphOf } from '../../src/scene/detect/graph.ts';
import { patchOf } from '../../src/scene/detect/patches.ts';
import { proposalsOf, unitOf } from '../../src/scene/detect/proposals.ts';
import { answersFor } from './answers.ts';
import { variantOf } from './variants.ts';

const VARIANTS = 2; // Of each screen of a walked app.

async function* screensOf(app) {
  const random = seeded(app.length);
  const isWalked = (app in DESKTOP_APPS || app in WEB_APPS) && !TUNING.includes(app);
  for (const { file, truth: told } of screensIn(app)) {
    const frame = await loadImage(file);
    const truth = asDrawn(told, frame);
    yield { file, frame, truth };
    for (let made = 0; isWalked && made < VARIANTS; made++) yield { file, ...(await variantOf(frame, truth, random)) };
  }
}

const [folder, ...named] = process.argv.slice(2);
const rounded = (values) => Array.from(values, (value) => Number(value.toFixed(3)));
for (const app of (named.length > 0 ? named : readdirSync(CORPUS)).filter((each) => !FINAL.includes(each))) {
  const split = join(folder, TUNING.includes(app) ? 'tuning' : 'trained');
  const stem = join(split, app);
  mkdirSync(split, { recursive: true });
  for (const ending of ['patches', 'jsonl']) rmSync(`${stem}.${ending}`, { force: true });
  const numbers = new Map();
  const counts = { screens: 0, proposals: 0, controls: 0, missed: 0 };
  for await (const { file, frame, truth } of screensOf(app)) {
    const unit = unitOf(frame);
    const proposals = proposalsOf(frame, unit);
    const fresh = [];
    const patches = proposals.map((proposal) => {
      const patch = patchOf(frame, proposal, unit);
      const key = createHash('sha1').update(patch).digest('base64');
      if (!numbers.has(key)) numbers.set(key, numbers.size, fresh.push(patch));
      return numbers.get(key);
    });
    const { boxes, traits, neighbours } = graphOf(proposals, frame, unit);
    const { missed, ...answers } = answersFor(proposals, neighbours, truth, unit);
    const screen = { patches, boxes: rounded(boxes), traits: rounded(traits), neighbours: [...neighbours], ...answers };
    appendFileSync(`${stem}.patches`, Buffer.concat(fresh));
    appendFileSync(`${stem}.jsonl`, `${JSON.stringify(screen)}\n`);
    const inFront = (controls) => controls.filter(({ isBehind }) => !isBehind);
    if (process.env.VERBOSE)
      for (const { role, box } of inFront(missed)) console.log(file, role, ...Object.values(box));
    counts.screens++;
    counts.proposals += proposals.length;
    counts.controls += inFront(truth.controls).length;
    counts.missed += inFront(missed).length;
  }
  console.log(
    `${app}: ${counts.screens} screens, ${counts.proposals} proposals, ${numbers.size} patches. ${counts.missed} of ${counts.controls} controls have no proposal.`,
  );
}
