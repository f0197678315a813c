import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    maxWorkers: 3,
    projects: [
      {
        test: {
          name: 'unit',
          include: ['test/unit/**/*.test.ts'],
          setupFiles: ['test/support/seed.ts'],
          testTimeout: 120_000,
        },
      },
      // These run suites on an in-memory desktop, by a fake clock.
      { test: { name: 'agent', include: ['test/agent/**/*.test.ts'], testTimeout: 120_000 } },
      // These drive real X servers and apps.
      ...(process.platform === 'linux'
        ? [
            {
              test: {
                name: 'e2e',

                include: ['test/e2e/**/*.test.ts'],
                testTimeout: 240_000,
                hookTimeout: 120_000,
              },
            },
          ]
        : []),
    ],
  },
});
