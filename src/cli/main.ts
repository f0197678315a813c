#!/usr/bin/env node
import { CommanderError } from 'commander';
import { asDeskhandError } from '../core/errors.ts';
import { tuneV8 } from '../core/v8-flags.ts';
import { program } from './program.ts';

tuneV8();

// A closed pipe, as after "| head", must not kill a run that has a desktop to stop.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);

try {
  await program.parseAsync();
} catch (thrown) {
  if (thrown instanceof CommanderError) process.exitCode = thrown.exitCode === 0 ? 0 : 2;
  else {
    const error = asDeskhandError(thrown);
    console.error(error.describe());
    process.exitCode =
      error.code === 'INTERRUPTED' ? 130 : error.fault === 'config' ? 2 : error.fault === 'infrastructure' ? 3 : 1;
  }
}
