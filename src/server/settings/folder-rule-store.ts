import { join } from 'node:path';
import { z } from 'zod';
import { describeRule, type Rule } from '../../core/approval/rule.ts';
import { hashSource } from '../../core/text.ts';
import type { Handlers } from '../../protocol/calls.ts';
import { folderHome } from '../storage/home.ts';
import { StoredFile } from '../storage/stored-file.ts';

const rule: z.ZodType<Rule> = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('command-prefix'), words: z.array(z.string()).min(1) }),
  z.object({ kind: z.literal('command-exact'), command: z.string() }),
  z.object({ kind: z.literal('site'), origin: z.string() }),
  z.object({ kind: z.literal('file'), path: z.string() }),
  z.object({ kind: z.literal('read'), path: z.string() }),
  z.object({ kind: z.literal('search'), path: z.string(), of: z.enum(['text', 'names']) }),
]);

const idOf = (rule: Rule): string => hashSource(describeRule(rule));

/** What the person has allowed "In this folder". It is kept outside the folder, so that a copy brings none along. */
export class FolderRuleStore {
  readonly #file: StoredFile<{ rules: Rule[] }>;

  constructor(root: string) {
    const format = { version: 1, schema: z.object({ rules: z.array(rule) }), empty: { rules: [] } };
    this.#file = new StoredFile(join(folderHome(root), 'rules.json'), format);
  }

  readonly handlers: Handlers<'rules.list' | 'rules.remove'> = {
    'rules.list': () => this.list().map((rule) => ({ id: idOf(rule), text: describeRule(rule) })),
    'rules.remove': ({ ruleId }) => this.#file.write({ rules: this.#without(ruleId) }),
  };

  list(): readonly Rule[] {
    return this.#file.read().rules;
  }

  add(rule: Rule): void {
    this.#file.write({ rules: [...this.#without(idOf(rule)), rule] });
  }

  #without(ruleId: string): Rule[] {
    return this.list().filter((rule) => idOf(rule) !== ruleId);
  }
}
