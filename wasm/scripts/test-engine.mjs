// Builds the engine natively with sanitizers and runs its tests. Arguments go to GoogleTest.
import path from 'node:path';
import { compile } from './cmake.mjs';
import { run } from './shell.mjs';

run(path.join(compile('native'), 'engine_tests'), ['--gtest_brief=1', ...process.argv.slice(2)]);
