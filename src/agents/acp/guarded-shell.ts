import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { newId } from '../../core/text.ts';

const SCRIPT = `#!/usr/bin/env bash
line="\${*: -1}"
for pass in "\${0%/*}"/*.pass; do
  if [[ -f $pass && $(<"$pass") == "$(pwd -P) $line." ]] && rm -- "$pass"; then exec bash -c -- "$line"; fi
done
echo 'Sayso did not run this, because the person was not asked. Put a program in it, as in: true > file' >&2
exit 126
`;

/**
 * A shell that runs a line only if the gate has just allowed it. opencode asks only for a line in which it finds a
 * program, so with an ordinary shell `> data.csv` would empty that file unasked.
 */
export class GuardedShell {
  readonly #directory: string;
  #isInstalled = false;

  constructor(dataPath: string) {
    this.#directory = join(dataPath, 'shell');
  }

  /** Returns the shell's path. */
  install(): string {
    const path = join(this.#directory, 'bash');
    rmSync(this.#directory, { recursive: true, force: true });
    mkdirSync(this.#directory);
    writeFileSync(path, SCRIPT, { mode: 0o700 });
    this.#isInstalled = true;
    return path;
  }

  /** Lets the line run once, in this real directory. The full stop keeps bash from dropping final line ends. */
  allow(line: string, directory: string): void {
    if (this.#isInstalled) writeFileSync(join(this.#directory, `${newId()}.pass`), `${directory} ${line}.`);
  }
}
