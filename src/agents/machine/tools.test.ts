import { once } from 'node:events';
import { chmodSync, existsSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { notebookText, tempFolder } from '../../../test/support/folder.ts';
import { MACHINE_TOOLS } from './tools.ts';

afterEach(() => vi.unstubAllEnvs());

/** A served folder with Sayso's own folder inside it, as when a person serves their home. */
function setUp(files = {}) {
  const root = tempFolder({ 'own [1]/own.txt': 'MARKER', 'a.ipynb': notebookText({ a: 'MARKER' }), ...files });
  const [asked, offers, rules] = [[], [], []];
  const run = (name, input, { whileWaiting = () => {}, signal = new AbortController().signal, served = root } = {}) => {
    const tool = MACHINE_TOOLS.find((tool) => tool.name === name);
    const ask = async ({ subject, offer, coveredBy }) => {
      if (coveredBy(rules)) return;
      asked.push(subject);
      offers.push(offer);
      whileWaiting();
    };
    return tool.run(tool.input.parse(input), { folders: { root: served, home: join(root, 'own [1]') }, signal, ask });
  };
  const text = async (...call) => (await run(...call)).text;
  return { root, asked, offers, rules, run, text, onDisk: (path) => readFileSync(join(root, path), 'utf8') };
}

const SKIPPED = /\n?\[.*hold secrets.*\]$/;

const deny = {
  whileWaiting() {
    throw new Error('denied');
  },
};

describe('reading', () => {
  test('a file in the folder is read in pages, without a question', async () => {
    const { text, asked } = setUp({ 'd.csv': `a\r\nb\r\n${'c'.repeat(200_000)}\r\nd` });
    expect(await text('read_file', { file_path: 'd.csv', limit: 2 })).toBe(
      '1\ta\n2\tb\n[There is more. Go on with offset 3.]',
    );
    expect(await text('read_file', { file_path: 'd.csv', offset: 3 })).toMatch(
      /^3\tc{2000} \[line cut short\]\n4\td\n$/,
    );
    expect(await text('read_file', { file_path: '.' })).toBe('1\td.csv\n2\town [1]/\n');
    expect(asked).toEqual([]);
  });

  test('a link out of the folder asks, and names where it leads', async () => {
    const outside = join(tempFolder({ 'x.txt': 'far' }), 'x.txt');
    const { root, text, asked } = setUp();
    symlinkSync(outside, join(root, 'near.txt'));
    expect(await text('read_file', { file_path: 'near.txt' })).toBe('1\tfar\n');
    expect(asked).toEqual([{ kind: 'read', path: outside }]);
  });

  test('an edit outside the folder tells nothing of the file before a yes', async () => {
    const file_path = join(tempFolder({ 'x.txt': 'far' }), 'x.txt');
    const guess = setUp().run('edit_file', { file_path, old_string: 'near', new_string: '' }, deny);
    await expect(guess).rejects.toThrow('denied');
  });

  test.each([
    ['own [1]/own.txt', 'own folder'],
    ['own [1]/new/rules.json', 'own folder'],
    ['door/own.txt', 'own folder'],
    ['dangling', 'own folder'],
    ['a.ipynb', 'notebook tools'],
    ['new.IPYNB', 'notebook tools'],
    ['a.ipynb.bak', 'notebook tools'],
    ['alias.txt', 'notebook tools'],
    ['.sayso-0123-4567.tmp', 'notebook tools'],
    ['.sayso-0123.link', 'notebook tools'],
  ])('every file tool refuses %s, without a question', async (path, reason) => {
    const { root, run, asked } = setUp();
    symlinkSync('own [1]', join(root, 'door'));
    symlinkSync('own [1]/settings.json', join(root, 'dangling'));
    symlinkSync('a.ipynb', join(root, 'alias.txt'));
    const input = { file_path: path, path, pattern: 'M', content: '', old_string: 'MARKER', new_string: '' };
    for (const name of ['read_file', 'search_files', 'write_file', 'edit_file'])
      await expect(run(name, input)).rejects.toThrow(reason);
    expect(asked).toEqual([]);
  });

  test.each([undefined, '*', '*.ipynb', 'own*/**', '**/*.txt'])(
    'a search with the glob %s reaches neither notebooks nor Sayso’s own folder',
    async (glob) => {
      const copies = ['.ipynb_checkpoints/a-checkpoint.ipynb', 'B.IPYNB', '.sayso-0123-4567.tmp'];
      const { root, text } = setUp(Object.fromEntries(copies.map((name) => [name, 'MARKER'])));
      symlinkSync('a.ipynb', join(root, 'alias.txt'));
      for (const served of [root, tempFolder()])
        expect(await text('search_files', { pattern: 'MARK', path: root, glob }, { served })).not.toContain('MARKER');
    },
  );

  test('a listing names no backup of a notebook and no unfinished save', async () => {
    const { text } = setUp({ 'a.ipynb.bak': '', '.sayso-0123-4567.tmp': '' });
    expect(await text('read_file', { file_path: '.' })).toBe('1\town [1]/\n');
  });

  test('files are found by name, also those that git ignores, but no notebook and none of Sayso’s own', async () => {
    const { text } = setUp({ 'data/d.csv': '', '.git/HEAD': '', '.gitignore': 'data' });
    expect((await text('find_files', { pattern: '**/*.{csv,ipynb,txt}' })).replace(SKIPPED, '')).toBe('./data/d.csv');
  });

  test('a search gives file and line, and says what is wrong with a pattern', async () => {
    const { run } = setUp({ 'src/a.py': 'x = 1\nMARKER = 2\n' });
    expect(await run('search_files', { pattern: 'MARK' })).toEqual({
      text: expect.stringMatching(/^\.\/src\/a\.py:2:MARKER = 2\n\[.*\]$/),
      failed: false,
    });
    expect(await run('search_files', { pattern: '(' })).toEqual({
      text: expect.stringContaining('unclosed'),
      failed: true,
    });
  });
});

describe('files that hold secrets', () => {
  const SECRET = `.env .ENV.local app/.env prod.env .envrc .git/config .ssh/id_ed25519 .aws/config .netrc .npmrc
    .ssh/.gitignore server.pem TLS.KEY key.pem.bak cert.crt store.p12 putty.ppk id_rsa deploy/ID_ECDSA_work credentials
    service-account.json serviceAccountKey.json Credentials.CSV client_secret_123.json secrets/db.txt mysecrets.yaml
    secrets.py token.json githubToken.txt token_prod.txt api_tokens.csv api-key.txt passwords.txt`.split(/\s+/);
  const PLAIN =
    `.gitignore app/.gitattributes .editorconfig .python-version data/sales.csv tokenizer.py token_counts.csv
    secretary.csv keys.csv monkey.py env.py environment.yml src/key.py id_map.csv accounts.json`.split(/\s+/);
  const withAll = () =>
    setUp(Object.fromEntries([...SECRET.map((name) => [name, 'a MARKER']), ...PLAIN.map((name) => [name, 'a plain'])]));

  test('a read or an edit of one asks first, also through a link, and data and code do not', async () => {
    const { root, run, asked } = withAll();
    symlinkSync('.env', join(root, 'notes.txt'));
    symlinkSync('.ssh', join(root, 'keys'));
    symlinkSync('env.py', join(root, '.env.linked'));
    for (const file_path of [...SECRET, 'notes.txt', 'keys/id_ed25519', 'keys', '.env.linked', join(root, '.env')]) {
      await expect(run('read_file', { file_path }, deny), file_path).rejects.toThrow('denied');
      await expect(run('edit_file', { file_path, old_string: 'guess', new_string: '' }, deny)).rejects.toThrow(
        'denied',
      );
    }
    expect(asked.splice(0)).toContainEqual({ kind: 'read', path: '.env', holdsSecrets: true });
    for (const file_path of PLAIN) await run('read_file', { file_path });
    expect(asked).toEqual([]);
    expect((await run('read_file', { file_path: 'notes.txt' })).text).toBe('1\ta MARKER\n');
  });

  test('the names above the served folder do not count', async () => {
    const { root, text, asked } = setUp({ '.work/secrets/a.py': 'plain' });
    const served = join(root, '.work/secrets');
    expect(await text('read_file', { file_path: join(served, 'a.py') }, { served })).toContain('plain');
    expect(await text('search_files', { pattern: 'plain' }, { served })).toContain('a.py');
    expect(asked).toEqual([]);
  });

  test.each([undefined, '*', '**', '.*', '*.{pem,json}', '.git/**', '.ssh'])(
    'a search with the glob %s skips them and says so, in the folder and outside it',
    async (glob) => {
      const { root, text } = withAll();
      for (const served of [root, tempFolder()]) {
        const search = (pattern) => text('search_files', { pattern, path: root, glob }, { served });
        expect(await search('MARKER')).toMatch(SKIPPED);
        expect(await search('MARKER')).toBe(await search('in no file'));
      }
    },
  );

  test('a search finds all the others, and can not be pointed at one', async () => {
    const { root, run, text, asked } = withAll();
    const found = (await text('search_files', { pattern: 'a', glob: '*' })).match(/(?<=^\.\/)[^:]+/gm);
    expect(found.sort()).toEqual(PLAIN.toSorted());
    symlinkSync('.ssh', join(root, 'keys'));
    for (const path of ['.env', '.git', 'keys', 'server.pem'])
      await expect(run('search_files', { pattern: 'a', path })).rejects.toThrow('may hold secrets');
    expect(asked).toEqual([]);
  });
});

test('a search outside the folder has a card with its pattern, and no rule covers it but its own', async () => {
  const path = tempFolder({ 'far.txt': 'far away' });
  const { text, asked, offers, rules } = setUp();
  const always = async (...call) => {
    await text(...call);
    rules.push(offers.at(-1));
  };
  await always('read_file', { file_path: path });
  await always('find_files', { pattern: '*.txt', path });
  await always('search_files', { pattern: 'f.r', path, glob: '*.txt' });
  expect(await text('search_files', { pattern: 'away', path })).toContain(`${path}/far.txt:1:far away`);
  await text('read_file', { file_path: join(path, 'far.txt') });
  expect(asked).toEqual([
    { kind: 'read', path },
    { kind: 'search', path, of: 'names', pattern: '*.txt' },
    { kind: 'search', path, of: 'text', pattern: 'f.r', glob: '*.txt' },
    { kind: 'read', path: join(path, 'far.txt') },
  ]);
});

test('a search with too many matches stops, and says so', async () => {
  const found = await setUp({ 'a.txt': 'line\n'.repeat(100_000) }).text('search_files', { pattern: 'line' });
  expect(found).toMatch(/^\.\/a\.txt:1:line\n.*There is more/s);
  expect(found.length).toBeLessThan(41_000);
});

describe('changing a file', () => {
  test('the file ends up as the card showed it, and keeps its mark, line ends and mode', async () => {
    const { root, run, asked, onDisk } = setUp({ 'run.sh': '\uFEFFa\r\nb\r\nc\r\n' });
    chmodSync(join(root, 'run.sh'), 0o755);
    await run('edit_file', { file_path: './x/../run.sh', old_string: 'a\nb', new_string: '$&\nB' });
    const after = '\uFEFF$&\r\nB\r\nc\r\n';
    expect(asked).toEqual([{ kind: 'file', path: 'run.sh', before: '\uFEFFa\r\nb\r\nc\r\n', after }]);
    expect(onDisk('run.sh')).toBe(after);
    expect(statSync(join(root, 'run.sh')).mode & 0o777).toBe(0o755);
  });

  test('a denied file is not created, nor is its directory', async () => {
    const { root, run } = setUp();
    await expect(run('write_file', { file_path: 'new/a.txt', content: 'x' }, deny)).rejects.toThrow('denied');
    expect(existsSync(join(root, 'new'))).toBe(false);
  });

  test('what the person saves while the card waits stands', async () => {
    const { root, run, onDisk } = setUp({ 'a.txt': 'old' });
    const whileWaiting = () => writeFileSync(join(root, 'a.txt'), 'mine');
    await expect(run('write_file', { file_path: 'a.txt', content: 'x' }, { whileWaiting })).rejects.toThrow(
      'meanwhile',
    );
    expect(onDisk('a.txt')).toBe('mine');
  });

  test('a file that becomes a link while the card waits is not written through', async () => {
    const { root, run, onDisk } = setUp({ 'a.txt': 'same', 'b.txt': 'same' });
    const whileWaiting = () => {
      rmSync(join(root, 'a.txt'));
      symlinkSync('b.txt', join(root, 'a.txt'));
    };
    await expect(run('write_file', { file_path: 'a.txt', content: 'x' }, { whileWaiting })).rejects.toThrow(
      'elsewhere',
    );
    expect(onDisk('b.txt')).toBe('same');
  });

  test.each([
    ['twice twice', '2 times'],
    ['other', 'not in the file'],
    [Buffer.from('twice \xe9', 'latin1'), 'not UTF-8'],
    [`twice${' '.repeat(2 ** 20)}`, 'over 1 MiB'],
  ])('a doomed edit never becomes a card (%#)', async (content, reason) => {
    const { run, asked } = setUp({ 'a.txt': content });
    await expect(run('edit_file', { file_path: 'a.txt', old_string: 'twice', new_string: '' })).rejects.toThrow(reason);
    expect(asked).toEqual([]);
  });
});

describe('commands', () => {
  test.each(['CLAUDE_CODE_OAUTH_TOKEN', 'AWS_BEARER_TOKEN_BEDROCK', 'OPENAI_API_KEY'])(
    'it gets no %s, as a kernel gets none',
    async (name) => {
      vi.stubEnv(name, 'dummy-key');
      expect(await setUp().text('run_command', { command: `echo "[$${name}]"` })).toBe('[]\n');
    },
  );

  test('a command starts in the folder each time, and without Claude’s key', async () => {
    vi.stubEnv('ANTHROPIC_API_KEY', 'dummy-key');
    const { root, text } = setUp();
    await text('run_command', { command: 'cd ..' });
    expect(await text('run_command', { command: 'pwd; echo "[$ANTHROPIC_API_KEY]"' })).toBe(`${root}\n[]\n`);
  });

  test('a long output keeps its start and its end, and a failure says its code', async () => {
    const { text, failed } = await setUp().run('run_command', { command: 'seq 100000; exit 3' });
    expect(text).toMatch(/^1\n2\n.*characters left out.*\n100000\n\n\[Exit code 3\]$/s);
    expect(text.length).toBeLessThan(41_000);
    expect(failed).toBe(true);
  });

  test('a command ends at its time limit, and on Stop, and leaves nothing running', async () => {
    const { root, run, text, onDisk } = setUp();
    expect(await text('run_command', { command: 'sleep 600', timeout: 50 })).toBe('[Stopped after 0.05 s]');
    expect(await text('run_command', { command: 'sleep 600 & echo over' })).toBe('over\n');

    const stop = new AbortController();
    const running = run('run_command', { command: 'sleep 600 & echo $! > p; mv p pid; wait' }, { signal: stop.signal });
    await expect.poll(() => existsSync(join(root, 'pid'))).toBe(true);
    stop.abort();
    await expect(running).rejects.toThrow('aborted');
    await expect
      .poll(() => text('run_command', { command: `ps -o stat= -p ${onDisk('pid')}` }))
      .toMatch(/^Z|Exit code 1/);
  });
});

describe('pages', () => {
  async function serve(answer) {
    const server = createServer(answer).listen(0, '127.0.0.1');
    await once(server, 'listening');
    onTestFinished(() => void server.close());
    return `http://127.0.0.1:${server.address().port}`;
  }

  test('a page comes as text, and a redirect is followed only within its site', async () => {
    const elsewhere = vi.fn((_, response) => response.end());
    const targets = { '/old': '/new', '/away': await serve(elsewhere) };
    const site = await serve(({ url }, response) =>
      targets[url]
        ? response.writeHead(302, { location: targets[url] }).end()
        : response.writeHead(200, { 'content-type': 'text/html' }).end('<script>x()</script><p>Caf&eacute;</p>'),
    );
    const { text } = setUp();
    expect(await text('fetch_page', { url: `${site}/old` })).toBe('Café');
    expect(await text('fetch_page', { url: `${site}/away` })).toContain(`fetch ${targets['/away']}`);
    expect(elsewhere).not.toHaveBeenCalled();
  });

  test.each([
    ['text/plain; charset=ISO-8859-1', Buffer.from('Caf\xe9 \x80', 'latin1')],
    ['text/html; charset="utf-16le"', Buffer.from('<p>Café €', 'utf16le')],
    ['text/html', Buffer.from('<meta charset=windows-1252><p>Caf\xe9 \x80', 'latin1')],
    ['text/html; charset=utf-8', '<meta charset=windows-1252><p>Café €'],
    ['text/plain; charset=unheard-of', 'Café €'],
  ])('a page is read in the character set that it names: %s', async (type, body) => {
    const url = await serve((_, response) => response.writeHead(200, { 'content-type': type }).end(body));
    expect(await setUp().text('fetch_page', { url })).toBe('Café €');
  });

  test('a huge page is refused', async () => {
    const site = await serve((_, response) => response.end('x'.repeat(6 * 2 ** 20)));
    await expect(setUp().run('fetch_page', { url: site })).rejects.toThrow('over 5 MiB');
  });
});
