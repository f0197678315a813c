import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    maxWorkers: 3,
    tags: [{ name: 'long' }],
    projects: [
      {
        test: {
          name: 'unit',
          include: ['test/unit/**/*.test.ts'],
          setupFiles: ['test/support/seed.ts'],
          testTimeout: 120_000,
        },
      },
      // These drive real X servers and apps.
      ...(process.platform === 'linux'
        ? [
            {
              test: {
                name: 'e2e',
                tags: [{ name: 'long' }],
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
