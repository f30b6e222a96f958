import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { tempFolder } from '../../../test/support/folder.ts';
import { CLAUDE_CREDENTIALS } from '../../agents/catalog.ts';
import { FolderRuleStore } from './folder-rule-store.ts';
import { SettingsStore } from './settings-store.ts';

let home = '';
beforeEach(() => {
  home = tempFolder();
  vi.stubEnv('SAYSO_HOME', home);
  for (const name of CLAUDE_CREDENTIALS) vi.stubEnv(name, undefined);
});
afterEach(() => vi.unstubAllEnvs());

test('a changed setting is announced, leaves the others alone and outlasts the process', () => {
  const store = new SettingsStore();
  const changed = vi.fn();
  store.changed.on(changed);
  store.handlers['settings.update']({ runWithoutAsking: true });
  expect(changed).toHaveBeenCalledOnce();
  expect(new SettingsStore().current).toEqual({ mode: 'manual', runWithoutAsking: true, acpAgents: [] });
});

test('the key is in one file that only its owner can read, and not in what a page sees', () => {
  const store = new SettingsStore();
  store.handlers['settings.setApiKey']({ key: ' dummy-key\n' });
  store.handlers['settings.update']({ mode: 'ask' });
  const holders = readdirSync(home).filter((name) => readFileSync(join(home, name), 'utf8').includes('dummy-key'));
  expect(holders).toEqual(['api-key.json']);
  expect(statSync(join(home, 'api-key.json')).mode & 0o777).toBe(0o600);
  expect(store.apiKey).toBe('dummy-key');
  expect(store.view().apiKey).toBe('settings');
  expect(JSON.stringify(store.view())).not.toContain('dummy-key');
});

test('without a key of its own, Sayso says whether the environment has one', () => {
  const store = new SettingsStore();
  store.handlers['settings.setApiKey']({ key: 'dummy-key' });
  store.handlers['settings.setApiKey']({ key: null });
  expect(store.view().apiKey).toBe('none');
  vi.stubEnv('ANTHROPIC_API_KEY', 'dummy-key');
  expect(store.view().apiKey).toBe('environment');
});

test('text that is no key is refused, and a damaged key file is quoted nowhere', () => {
  const store = new SettingsStore();
  expect(() => store.handlers['settings.setApiKey']({ key: 'export KEY=dummy' })).toThrow('not an API key');
  writeFileSync(join(home, 'api-key.json'), 'dummy-key');
  expect(store.view().apiKey).toBe('none');
});

test('a folder’s rules are listed once each, can be removed, and hold in no other folder', () => {
  const folder = tempFolder();
  const site = { kind: 'site', origin: 'https://docs.example.org' };
  const prefix = { kind: 'command-prefix', words: ['npm', 'test'] };
  for (const rule of [site, site, prefix]) new FolderRuleStore(folder).add(rule);

  const store = new FolderRuleStore(folder);
  const listed = store.handlers['rules.list']({});
  expect(listed.map(({ text }) => text)).toEqual([
    'pages from https://docs.example.org',
    'commands that start with npm test',
  ]);
  store.handlers['rules.remove']({ ruleId: listed[0].id });
  expect(store.list()).toEqual([prefix]);
  expect(new FolderRuleStore(tempFolder()).list()).toEqual([]);
  expect(readdirSync(folder)).toEqual([]);
});

test('a rule for searching a directory is stored beside one for reading it', () => {
  const folder = tempFolder();
  const rules = [
    { kind: 'read', path: '/data' },
    ...['text', 'names'].map((of) => ({ kind: 'search', path: '/data', of })),
  ];
  for (const rule of rules) new FolderRuleStore(folder).add(rule);
  expect(new FolderRuleStore(folder).list()).toEqual(rules);
});
