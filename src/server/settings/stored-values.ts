import { join } from 'node:path';
import type { ValueStore } from '../../core/running/value-store.ts';
import type { Handlers } from '../../protocol/calls.ts';
import { type StoreSettings, type StoreView, storeSettings } from '../../protocol/stored-values.ts';
import { attempt, goOnWith } from '../../system/errors.ts';
import { saysoHome } from '../storage/home.ts';
import { StoredFile } from '../storage/stored-file.ts';
import { DEFAULT_LIMIT_BYTES, ValueFolder } from '../storage/value-store.ts';

const MOST_LISTED = 500;
const OFF: StoreSettings = { isOn: false, maxBytes: DEFAULT_LIMIT_BYTES };

/** The store of values that all of the person's Saysos share, as they have set it up. */
export class SharedValues {
  readonly #folder = new ValueFolder(join(saysoHome(), 'values'));
  readonly #file = new StoredFile<StoreSettings>(join(saysoHome(), 'values.json'), {
    version: 1,
    schema: storeSettings,
    empty: { ...OFF, isOn: true },
  });

  readonly handlers: Handlers<'values.view' | 'values.configure' | 'values.empty'> = {
    'values.view': () => this.#view(),
    'values.configure': (change) => {
      const settings = { ...this.#settings, ...change };
      this.#file.write(settings);
      this.#folder.shrinkTo(settings.maxBytes);
      return this.#view();
    },
    'values.empty': async () => {
      await this.#folder.empty();
      return this.#view();
    },
  };

  /** For a notebook in this directory. Nothing while the store is off. */
  storeFor(directory: string): ValueStore | undefined {
    const { isOn, maxBytes } = this.#settings;
    return isOn ? this.#folder.viewFor(directory, maxBytes) : undefined;
  }

  /** A file that can't be read may have said "off". */
  get #settings(): StoreSettings {
    return attempt(() => this.#file.read(), goOnWith(OFF, 'use stored values'));
  }

  #view(): StoreView {
    const contents = this.#folder.contents();
    const entries = contents.slice(0, MOST_LISTED).map(({ head, ...entry }) => ({
      ...entry,
      run: head && { folder: head.place[0] ?? '', names: head.about.names },
    }));
    const bytes = contents.reduce((sum, entry) => sum + entry.bytes, 0);
    return { ...this.#settings, bytes, count: contents.length, entries };
  }
}
