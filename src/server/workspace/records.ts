import { join } from 'node:path';
import { z } from 'zod';
import { sameJson } from '../../core/json.ts';
import type { KnownCell } from '../../core/notebook/ipynb/ids.ts';
import { type Consent, type ConsentChange, consentChange, type StoredConsent } from '../../core/running/consent.ts';
import { hashSource } from '../../core/text.ts';
import type { OwnPick } from '../../kernels/index.ts';
import { attempt, goOnWith, logFault } from '../../system/errors.ts';
import { StoredFile, type StoredFormat } from '../storage/stored-file.ts';
import { StoredLog } from '../storage/stored-log.ts';
import { causeOf } from './disk.ts';
import type { Place } from './paths.ts';
import { copyProtection } from './protections.ts';

export const knownCells = z.array(z.object({ id: z.string(), sketch: z.string() }));

const IDS: StoredFormat<{ cells: readonly KnownCell[] }> = {
  version: 1,
  schema: z.object({ cells: knownCells }),
  empty: { cells: [] },
};

const KERNEL: StoredFormat<{ pick: OwnPick | null }> = {
  version: 1,
  schema: z.object({ pick: z.object({ id: z.string(), label: z.string(), kernelspecName: z.string() }).nullable() }),
  empty: { pick: null },
};

/** What Sayso keeps in its own folder about the notebook at one path. */
export class NotebookRecords {
  readonly #consent: StoredLog<ConsentChange>;
  readonly #ids: StoredFile<{ cells: readonly KnownCell[] }>;
  readonly #kernel: StoredFile<{ pick: OwnPick | null }>;

  constructor(home: string, path: string) {
    const name = join(home, 'notebooks', hashSource(path));
    this.#consent = new StoredLog(`${name}.consent.jsonl`, { version: 1 }, consentChange);
    this.#ids = new StoredFile(`${name}.ids.json`, IDS);
    this.#kernel = new StoredFile(`${name}.kernel.json`, KERNEL);
  }

  readConsent(): StoredConsent {
    const changes = this.#consent.read()?.lines ?? [];
    const latest = new Map(changes.flatMap(({ unallowed = {} }) => Object.entries(unallowed)));
    return {
      unallowed: Object.fromEntries([...latest].flatMap(([hash, entry]) => (entry ? [[hash, entry]] : []))),
      costly: Object.fromEntries(changes.flatMap(({ costly = {} }) => Object.entries(costly))),
    };
  }

  writeConsent(consent: StoredConsent): void {
    if (!sameJson(consent, this.readConsent())) this.#consent.write([consent]);
  }

  addToConsent(changes: readonly ConsentChange[], consent: Consent): void {
    if (!this.#consent.append(changes)) this.#consent.write([consent.toStored()]);
  }

  readKernel(): OwnPick | null {
    return this.#kernel.read().pick;
  }

  writeKernel(pick: OwnPick): void {
    this.#kernel.write({ pick });
  }

  // Without these a notebook only gets new ids or the usual kernel: no reason to keep it from opening or saving.

  copyKernelTo(other: NotebookRecords): void {
    try {
      const pick = this.readKernel();
      if (pick && !sameJson(pick, other.readKernel())) other.writeKernel(pick);
    } catch (error) {
      logFault('copy the pick of a kernel', error);
    }
  }

  readIds(): readonly KnownCell[] {
    return attempt(() => this.#ids.read().cells, goOnWith([], 'read the ids of cells'));
  }

  writeIds(cells: readonly KnownCell[]): void {
    attempt(
      () => this.#ids.write({ cells }),
      (error) => logFault('keep the ids of cells', causeOf(error)),
    );
  }
}

/** The originals stay, since `git checkout` can bring the file back to its old path. */
export function copyRecords(home: string, from: Place, to: Place): void {
  const [original, copy] = [new NotebookRecords(home, from.path), new NotebookRecords(home, to.path)];
  copy.writeConsent(original.readConsent());
  copyProtection(from.absolute, to.absolute);
  original.copyKernelTo(copy);
  const ids = original.readIds();
  if (ids.length > 0) copy.writeIds(ids);
}
