import { join } from 'node:path';
import { z } from 'zod';
import { folderHome } from '../storage/home.ts';
import { StoredFile } from '../storage/stored-file.ts';
import { hashSecret, newSecret } from './secret.ts';

const REMEMBERED_PAGES = 200;
const ONE_TIME_KEY_MS = 5 * 60_000;

/** The person's credentials. A link holds a key, which a page trades for a credential that outlasts a restart. */
export class PageCredentials {
  readonly #file: StoredFile<{ hashes: string[] }>;
  readonly #lastingKeys = new Set<string>();
  readonly #oneTimeKeys = new Set<string>();

  constructor(root: string) {
    const format = { version: 1, schema: z.object({ hashes: z.array(z.string()) }), empty: { hashes: [] } };
    this.#file = new StoredFile(join(folderHome(root), 'pages.json'), format);
  }

  /** Good for any number of tabs while this process lives. */
  lastingKey(): string {
    const key = newSecret();
    this.#lastingKeys.add(hashSecret(key));
    return key;
  }

  /** For a browser's command line, which other programs can read. */
  oneTimeKey(): string {
    const key = newSecret();
    const hash = hashSecret(key);
    this.#oneTimeKeys.add(hash);
    setTimeout(() => this.#oneTimeKeys.delete(hash), ONE_TIME_KEY_MS).unref();
    return key;
  }

  trade(key: string): string | null {
    const hash = hashSecret(key);
    if (!this.#lastingKeys.has(hash) && !this.#oneTimeKeys.delete(hash)) return null;
    const credential = newSecret();
    this.#file.update(({ hashes }) => ({ hashes: [...hashes, hashSecret(credential)].slice(-REMEMBERED_PAGES) }));
    return credential;
  }

  accepts(credential: string): boolean {
    return this.#file.read().hashes.includes(hashSecret(credential));
  }
}
