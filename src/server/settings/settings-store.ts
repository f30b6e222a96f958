import { join } from 'node:path';
import { z } from 'zod';
import { CLAUDE, CLAUDE_CREDENTIALS, PRESETS } from '../../agents/catalog.ts';
import { SaysoError } from '../../core/errors.ts';
import { type Listenable, Signal } from '../../core/signal.ts';
import type { Handlers } from '../../protocol/calls.ts';
import { type Settings, type SettingsView, settings } from '../../protocol/settings.ts';
import { saysoHome } from '../storage/home.ts';
import { StoredFile } from '../storage/stored-file.ts';

/** The person's settings, which hold for every folder. */
export class SettingsStore {
  readonly #file = new StoredFile<Settings>(join(saysoHome(), 'settings.json'), {
    version: 1,
    schema: settings,
    empty: { mode: 'manual', runWithoutAsking: false, acpAgents: [] },
  });
  /** A file of its own, so that the settings can be shared or attached to a report. */
  readonly #keyFile = new StoredFile<{ key: string | null }>(join(saysoHome(), 'api-key.json'), {
    version: 1,
    schema: z.object({ key: z.string().nullable() }),
    empty: { key: null },
  });
  readonly #changed = new Signal();
  readonly changed: Listenable<void> = this.#changed;

  readonly handlers: Handlers<'settings.update' | 'settings.setApiKey'> = {
    'settings.update': (change) => {
      const next = { ...this.current, ...change };
      const ids = [CLAUDE.id, ...next.acpAgents.map((agent) => agent.id)];
      if (new Set(ids).size < ids.length) throw new SaysoError('INVALID_ARGUMENT', 'Two agents have the same id.');
      this.#file.write(next);
      this.#changed.emit();
    },
    'settings.setApiKey': (params) => {
      const key = params.key?.trim() || null;
      if (key && !/^[!-~]{1,1024}$/.test(key))
        throw new SaysoError('INVALID_ARGUMENT', 'That is not an API key: a key is one word of plain characters.');
      this.#keyFile.write({ key });
      this.#changed.emit();
    },
  };

  get current(): Settings {
    return this.#file.read();
  }

  /** The key from Settings. It is for Claude's process and nothing else. */
  get apiKey(): string | null {
    try {
      return this.#keyFile.read().key;
    } catch {
      // A parser's complaint would quote the key. Settings shows that there is none, and takes a new one.
      return null;
    }
  }

  view(): SettingsView {
    const { current } = this;
    const inEnvironment = CLAUDE_CREDENTIALS.some((name) => process.env[name]);
    return {
      ...current,
      apiKey: this.apiKey ? 'settings' : inEnvironment ? 'environment' : 'none',
      agents: [CLAUDE, ...current.acpAgents.map(({ id, name }) => ({ id, name, models: [] }))],
      presets: PRESETS,
    };
  }
}
