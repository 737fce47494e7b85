// Writes what users and hosts need, neither of which needs a toolchain: the package's tarball and the static site.
import fs from 'node:fs';
import path from 'node:path';
import { root, run } from './shell.mjs';

const release = path.join(root, 'build', 'release-files');
fs.rmSync(release, { recursive: true, force: true });
fs.cpSync(path.join(root, 'build', 'site'), path.join(release, 'site'), { recursive: true });
run('npm', ['pack', '--ignore-scripts', '--silent', '--pack-destination', release]);
console.log(`The tarball and site/ are in ${path.relative(process.cwd(), release)}`);
