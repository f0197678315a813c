import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: { include: ['test/models/*.test.ts'], maxWorkers: 1, testTimeout: 3_600_000, hookTimeout: 300_000 },
});
