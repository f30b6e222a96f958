import { join } from 'node:path';
import { z } from 'zod';
import { folderHome } from '../storage/home.ts';
import { StoredFile } from '../storage/stored-file.ts';
import { hashSecret, newSecret } from './secret.ts';

const schema = z.object({ agents: z.array(z.object({ hash: z.string(), name: z.string() })) });

/** The tokens that `sayso connect` has given out for one folder. They outlast a restart. */
export class AgentTokens {
  readonly #file: StoredFile<z.infer<typeof schema>>;

  constructor(root: string) {
    this.#file = new StoredFile(join(folderHome(root), 'agents.json'), { version: 1, schema, empty: { agents: [] } });
  }

  issue(name: string): string {
    const token = newSecret();
    this.#file.update(({ agents }) => ({ agents: [...agents, { hash: hashSecret(token), name }] }));
    return token;
  }

  /** The name of the agent whose token has this hash. */
  nameOf(hash: string): string | undefined {
    return this.#file.read().agents.find((agent) => agent.hash === hash)?.name;
  }
}
