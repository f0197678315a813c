// The build does not do this, so that a change to a prompt is always one that somebody meant.
import { writeFileSync } from 'node:fs';
import { formatLock, readFileSet } from '../dist/core/locked-files.js';

writeFileSync('prompts.lock.json', formatLock(readFileSet('prompts')));
