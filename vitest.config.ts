import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    // Each test of the end-to-end kind keeps a browser, an X server and a reader busy.
    maxWorkers: 2,
    globalSetup: ['test/support/shared-cache.ts'],
    projects: [
      {
        test: {
          name: 'unit',
          include: ['test/unit/**/*.test.ts'],
          setupFiles: ['test/support/seed.ts'],
          testTimeout: 300_000,
        },
      },
      // These run suites on an in-memory desktop, by a fake clock.
      { test: { name: 'agent', include: ['test/agent/**/*.test.ts'], testTimeout: 300_000 } },
      // These drive real X servers and apps.
      ...(process.platform === 'linux'
        ? [
            {
              test: {
                name: 'e2e',
                include: ['test/e2e/**/*.test.ts'],
                // Only to end a test that hangs. Installing the package alone takes minutes on a slow machine.
                testTimeout: 900_000,
                hookTimeout: 300_000,
              },
            },
          ]
        : []),
    ],
  },
});
