// Loaded into the CLI with --import. Notes its memory twice a second, that of its reader's processes, and its longest stall.
import { readFileSync, writeFileSync } from 'node:fs';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { isMainThread } from 'node:worker_threads';

function readersMb() {
  const fileOf = (pid, name) => readFileSync(`/proc/${pid}/${name}`, 'utf8');
  const children = fileOf(process.pid, `task/${process.pid}/children`).split(' ').filter(Boolean);
  const readers = children.filter((pid) => fileOf(pid, 'cmdline').includes('dist/reader/'));
  const kilobytes = readers.map((pid) => Number(/VmRSS:\s+(\d+)/.exec(fileOf(pid, 'status'))?.[1] ?? 0));
  return Math.round((kilobytes.reduce((sum, each) => sum + each, 0) * 1024) / 1e6);
}

if (isMainThread) {
  const delay = monitorEventLoopDelay();
  const samples = [];
  const readerSamples = [];
  delay.enable();
  setInterval(() => samples.push(Math.round(process.memoryUsage.rss() / 1e6)), 500).unref();
  setInterval(() => readerSamples.push(readersMb()), 5000).unref();
  process.on('exit', () => {
    const peakMb = Math.round((process.resourceUsage().maxRSS * 1024) / 1e6);
    writeFileSync(
      'gauge.json',
      JSON.stringify({
        samples,
        readerSamples,
        peakMb,
        stallMs: Math.round(delay.max / 1e6),
        ms: Math.round(performance.now()),
      }),
    );
  });
}
