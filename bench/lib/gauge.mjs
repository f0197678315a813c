// Loaded into the CLI with --import. Notes its memory twice a second, and its longest stall.
import { writeFileSync } from 'node:fs';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { isMainThread } from 'node:worker_threads';

if (isMainThread) {
  const [delay, samples] = [monitorEventLoopDelay(), []];
  delay.enable();
  setInterval(() => samples.push(Math.round(process.memoryUsage.rss() / 1e6)), 500).unref();
  process.on('exit', () => {
    const peakMb = Math.round((process.resourceUsage().maxRSS * 1024) / 1e6);
    writeFileSync(
      'gauge.json',
      JSON.stringify({ samples, peakMb, stallMs: Math.round(delay.max / 1e6), ms: Math.round(performance.now()) }),
    );
  });
}
