import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { root as project, python } from '../../scripts/tools.js';
import { tempFolder } from '../support/folder.ts';
import { FAR_HOST, startProxy } from './hub.ts';
import { isolateMachine, openKernel, run, textOf } from './support.ts';

isolateMachine();

function zip(files) {
  const archive = join(tempFolder(), 'archive.zip');
  const tops = new Set(Object.keys(files).map((path) => path.split('/')[0]));
  execFileSync(python, ['-m', 'zipfile', '-c', archive, ...tops], { cwd: tempFolder(files) });
  return readFileSync(archive);
}

/** Serves a Pyodide distribution that has these packages, and gives the list of what is asked of it. */
async function serveMirror(sources) {
  const files = {};
  const packages = {};
  for (const [name, { code = '', extra, ...entry }] of Object.entries(sources)) {
    const file_name = `${name}-1.0-py3-none-any.whl`;
    const about = { [`${name}-1.0.dist-info/METADATA`]: `Metadata-Version: 2.1\nName: ${name}\nVersion: 1.0\n` };
    files[file_name] = zip({ [`${name}.py`]: code, ...about, ...extra });
    const sha256 = createHash('sha256').update(files[file_name]).digest('hex');
    const usual = { version: '1.0', install_dir: 'site', package_type: 'package', imports: [name], depends: [] };
    packages[name] = { name, file_name, sha256, ...usual, ...entry };
  }
  files['pyodide-lock.json'] = JSON.stringify({ packages });
  const asked = [];
  const server = createServer((request, response) => {
    const name = request.url.replace('/full/', '');
    if (name.endsWith('.whl')) asked.push(name.split('-')[0]);
    response.writeHead(files[name] ? 200 : 404).end(files[name]);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  vi.stubEnv('SAYSO_PYODIDE_URL', `http://127.0.0.1:${server.address().port}/full`);
  return asked;
}

test('loads a package and what it depends on at its import, and downloads each once', async () => {
  const asked = await serveMirror({
    apple: { code: 'from seed import size', depends: ['seed'] },
    pear: { code: 'from seed import size', depends: ['seed'] },
    seed: { code: 'size = 3' },
    unused: {},
  });
  const { kernel } = await openKernel({ python: 'embedded' });
  const code = 'import os, apple as a\nfrom pear import size\na.size + size';
  expect(await textOf(kernel, code)).toBe('6');
  await kernel.restart();
  expect(await textOf(kernel, code)).toBe('6');
  expect(asked.sort()).toEqual(['apple', 'pear', 'seed']);
});

test("loads what the folder's modules import, what is imported late, and what %pip names", async () => {
  await serveMirror({ plum: { code: 'n = 1' }, fig: {}, lime: {}, shadowed: { code: 'mine = False' } });
  const files = { 'helpers.py': 'from plum import n', 'shadowed.py': 'mine = True' };
  const { kernel } = await openKernel({ python: 'embedded', files });
  expect(await textOf(kernel, 'import helpers, shadowed; helpers.n, shadowed.mine')).toBe('(1, True)');
  expect((await run(kernel, '__import__("fig")')).evalue).toMatch(/Run the cell again/);
  expect((await run(kernel, '__import__("fig")')).status).toBe('ok');
  expect(await textOf(kernel, '%pip install -q lime plum\n__import__("lime").__name__')).toBe(
    "Installed lime plum\n'lime'",
  );
});

test('gets packages through the proxy that the environment names, and never sends loopback there', async () => {
  await serveMirror({ quince: { code: 'n = 5' } });
  const [proxy, near] = [await startProxy(), process.env.SAYSO_PYODIDE_URL];
  vi.stubEnv('SAYSO_PYODIDE_URL', near.replace('127.0.0.1', FAR_HOST));
  vi.stubEnv('HTTP_PROXY', proxy.url);
  const { kernel } = await openKernel({ python: 'embedded' });
  expect(await textOf(kernel, 'import quince; quince.n')).toBe('5');
  const fetched = `from pyodide.http import pyfetch\n(await pyfetch("${near}/pyodide-lock.json")).status`;
  expect(await textOf(kernel, fetched)).toBe('200');
  expect(proxy.asked.filter((line) => !line.includes(FAR_HOST))).toEqual([]);
});

test("refuses a damaged download, and keeps a package's files off the machine's own folders", async () => {
  const folder = tempFolder();
  const extra = { [`cherry-1.0.data/data${folder}/data.txt`]: 'data' };
  await serveMirror({ melon: { sha256: '0'.repeat(64) }, cherry: { extra } });
  const { kernel } = await openKernel({ python: 'embedded' });
  expect((await run(kernel, 'import melon')).evalue).toMatch(/wrong checksum/);
  expect(await textOf(kernel, `import cherry, sys; open(sys.prefix + "${folder}/data.txt").read()`)).toBe("'data'");
  expect(existsSync(join(folder, 'data.txt'))).toBe(false);
  expect(await textOf(kernel, 'import os; os.path.exists("/usr/lib/os-release")')).toBe('False');
});

test('says which package it could not load and why, and lets code do without it', async () => {
  const { kernel } = await openKernel({ python: 'embedded' });
  const failed = await run(kernel, 'import numpy');
  expect(failed.ename).toBe('ModuleNotFoundError');
  expect(failed.text).toMatch(
    /could not load the package numpy: downloading it from http:\/\/127.*ECONNREFUSED.*--python/,
  );
  expect(await textOf(kernel, 'try:\n    import numpy\nexcept ImportError:\n    print("without")')).toBe('without\n');
  expect((await run(kernel, '%pip install anything')).text).toMatch(/could not load the package micropip/);
});

// Pyodide's build of matplotlib is only on its CDN, so the kernel's own code draws here with the ordinary build.
test('shows the figures of a cell once, as images', () => {
  const script = `
import asyncio, json, os, sys, types
from sayso_kernel import host, magics, shell
os.environ["MPLBACKEND"] = magics.BACKEND
shown = []
host.publish = lambda kind, **content: shown.append(content["data"])
ipython = shell.make_shell(sys.argv[1])
magics.add_magics(ipython)
asyncio.run(ipython.run("""
import matplotlib.pyplot as plt
%matplotlib inline
plt.plot([1, 2]); plt.show()
plt.subplots(); plt.figure(); plt.figure().gca();""", store_history=True))
asyncio.run(ipython.run("pass"))
print(json.dumps([data.get("image/png", "")[:5] for data in shown]))`;
  const cwd = join(project, 'src/kernels/embedded');
  const printed = execFileSync(python, ['-B', '-c', script, tempFolder()], { cwd, encoding: 'utf8' });
  expect(JSON.parse(printed)).toEqual(['iVBOR', 'iVBOR', '', 'iVBOR']);
});
