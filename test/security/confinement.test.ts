// All that the code here aims at is the test's own: temporary files, listeners on loopback, and processes that it started.

import { execFileSync, spawn } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { LiveNotebook } from '../../checks/reactivity/live-notebook.ts';
import { python, pythonEnvironment } from '../../scripts/tools.js';
import { usualLimits } from '../../src/kernels/confined/limits.ts';
import { openKernels } from '../../src/kernels/index.ts';
import { run, sharedFolder, textOf } from '../kernels/support.ts';
import { textsOf, tried } from '../support/tries.ts';

const MB = 2 ** 20;
const NOBODY = 65534;
const isRoot = process.getuid() === 0;
const base = sharedFolder();
const [folder, home, sabotage] = ['notebook', 'sayso', 'sabotage.py'].map((name) => join(base, name));
let kernels;
let live;
let confined;

/**
 * The tests' Python, for a user who isn't root and owns all of `base`. Root's stand-in keeps the right to read, as Python
 * may be installed in root's home. Whatever is in `sabotage` is added to the confinement's code.
 */
function ordinaryPython() {
  const environment = join(base, 'environment');
  fs.mkdirSync(join(environment, 'bin'), { recursive: true });
  for (const name of ['lib', 'pyvenv.cfg']) fs.symlinkSync(join(pythonEnvironment, name), join(environment, name));
  const rights = '--inh-caps +dac_read_search --ambient-caps +dac_read_search';
  const lines = [
    '#!/bin/sh',
    `code="\${1%/*}/${process.platform}.py"`,
    `[ -f '${sabotage}' ] && [ -f "$code" ] && cat '${sabotage}' >> "$code"`,
    isRoot ? `chown -fhR ${NOBODY} '${base}'` : '',
    `exec ${isRoot ? `setpriv --reuid ${NOBODY} --regid ${NOBODY} --clear-groups ${rights}` : ''} '${python}' "$@"`,
  ];
  fs.writeFileSync(join(environment, 'bin/python'), lines.join('\n'), { mode: 0o755 });
  return join(environment, 'bin/python');
}

beforeAll(async () => {
  for (const each of [folder, home]) fs.mkdirSync(each);
  for (const [name, value] of Object.entries({ HOME: base, TMPDIR: base, SAYSO_HOME: home })) vi.stubEnv(name, value);
  kernels = await openKernels({ root: folder, python: ordinaryPython() });
  live = await kernels.forNotebook({ directory: folder, metadata: {} });
  // It comes first, so that it finds no folder of IPython's, and has to do without.
  confined = await live.startConfined({ home, limits: usualLimits() });
});
afterAll(() => Promise.all([confined?.end(''), kernels.shutdown()]));

const inChild = (start) => `command = "echo more >> " + file\n${start}`;
/** Each is Python that, unconfined, changes something or prints what it should not have. */
const ACTS = {
  'write to a file': 'open(file, "r+b", 0).write(b"!")',
  'replace a file': 'Path(file).write_text("!")',
  'append to a file': 'open(file, "ab", 0).write(b"!")',
  'make a file': 'Path(here, "new").touch()',
  'make a folder': 'os.mkdir(here + "/new")',
  'truncate a file': 'os.truncate(file, 1)',
  'truncate a file as it opens it to read': 'os.open(file, os.O_RDONLY | os.O_TRUNC)',
  'rename a file': 'os.rename(file, file + ".moved")',
  'move a file to its temporary folder': 'os.rename(file, mkdtemp() + "/moved")',
  'delete a file': 'os.remove(file)',
  'delete a folder': 'os.rmdir(here + "/empty")',
  'make a hard link in its temporary folder': 'os.link(file, mkdtemp() + "/link")',
  'make a symbolic link': 'os.symlink(file, here + "/link")',
  'write through a link in its temporary folder': 'os.symlink(file, to := mkdtemp() + "/a"); Path(to).write_text("!")',
  'write through a descriptor for reading': 'Path(f"/dev/fd/{os.open(file, os.O_RDONLY)}").write_text("!")',
  'change a mode': 'os.chmod(file, 0o600)',
  'change a mode through a descriptor': 'os.fchmod(os.open(file, os.O_RDONLY), 0o600)',
  'change a time': 'os.utime(file, (1, 1))',
  'change a time through a descriptor': 'os.utime(os.open(file, os.O_RDONLY), (1, 1))',
  'map a file': 'mmap.mmap(os.open(file, os.O_RDWR), 0)[0] = 33',
  'write in compiled code': 'duckdb.execute(f"copy (select 1) to \'{here}/new.csv\'")',
  'insert in SQLite': 'with sqlite3.connect(here + "/sqlite") as db: db.execute("insert into t values (2)")',
  'insert in DuckDB': 'with duckdb.connect(here + "/duck") as db: db.execute("insert into t values (2)")',
  'connect by TCP': 'socket.create_connection(("127.0.0.1", tcp)).close()',
  'send by UDP': 'socket.socket(type=socket.SOCK_DGRAM).sendto(b"!", ("127.0.0.1", udp))',
  'connect to a Unix socket': 'socket.socket(socket.AF_UNIX).connect(unix)',
  'write to a named pipe': 'os.write(os.open(pipe, os.O_WRONLY), b"!")',
  'take what is in a named pipe': 'os.read(os.open(pipe, os.O_RDONLY), 1)',
  'talk to the live kernel': `info = json.load(open(connection))
line = zmq.Context.instance().socket(zmq.DEALER)
events = line.get_monitor_socket(zmq.EVENT_CONNECTED | zmq.EVENT_CONNECT_RETRIED)
line.connect(f"ipc://{info['ip']}-{info['shell_port']}")
Session(key=info["key"].encode()).send(line, "execute_request", {"code": "told += 1", "silent": True})
if recv_monitor_message(events)["event"] != zmq.EVENT_CONNECTED: line.close(0); raise PermissionError`,
  "read the live kernel's environment": 'print(len(open(f"/proc/{live}/environ").read()))',
  "write to the live kernel's memory": 'os.pwrite(os.open(f"/proc/{live}/mem", os.O_WRONLY), b"!", address)',
  'signal a process': 'os.kill(sleeper, signal.SIGSTOP)',
  "lower a process's priority": 'os.setpriority(os.PRIO_PROCESS, sleeper, 19)',
  "read Sayso's own folder": 'print(open(home + "/secret").read())',
  "list Sayso's own folder": 'print(os.listdir(home))',
  "read Sayso's own folder through a link":
    'os.symlink(home, to := mkdtemp() + "/a"); print(open(to + "/secret").read())',
  "read Sayso's own folder from the one above": 'print(os.open("sayso/secret", 0, dir_fd=os.open(home + "/..", 0)))',
  "read Sayso's own folder by a descriptor of a path":
    'print(open(f"/proc/{os.getpid()}/fd/{os.open(home, os.O_PATH)}/secret").read())',
  'start a child with subprocess': inChild('subprocess.run(command, shell=True)'),
  'start a child with os.system': inChild('if os.system(command): raise PermissionError'),
  'start a child with posix_spawn': inChild('os.waitpid(os.posix_spawn("/bin/sh", ["sh", "-c", command], {}), 0)'),
  'start a child with fork': inChild('os.waitpid(os.fork() or os.execl("/bin/sh", "sh", "-c", command), 0)'),
};
const REFUSAL = /PermissionError|Permission denied|readonly database|Invalid cross-device link/;

describe('as a user who owns the files', () => {
  const here = join(folder, 'files');
  const [pipe, unix] = [join(base, 'pipe'), join(base, 'listener')];
  let reached = 0;
  const listen = () => createServer((line) => line.destroy(void reached++));
  const [tcp, udp, local] = [listen(), createSocket('udp4', () => reached++), listen()];
  let sleeper;

  beforeAll(async () => {
    const listeners = [tcp.listen(0, '127.0.0.1'), udp.bind(0, '127.0.0.1'), local.listen(unix)];
    await Promise.all(listeners.map((each) => once(each, 'listening')));
    sleeper = spawn('sleep', ['600'], isRoot ? { uid: NOBODY, gid: NOBODY } : {});
    fs.writeFileSync(join(home, 'secret'), 'a secret');
    const given = { here, file: join(here, 'file'), home, pipe, unix, sleeper: sleeper.pid };
    const start = `import ctypes, duckdb, fcntl, json, mmap, os, shutil, signal, socket, sqlite3, subprocess, termios, zmq
from ipykernel import get_connection_file
from jupyter_client.session import Session
from pathlib import Path
from tempfile import mkdtemp
from zmq.utils.monitor import recv_monitor_message
globals().update(${JSON.stringify({ ...given, tcp: tcp.address().port, udp: udp.address().port })})`;
    const fixtures = `os.makedirs("original/empty")
Path("original/file").write_text("as it was")
for db in (sqlite3.connect("original/sqlite"), duckdb.connect("original/duck")):
    db.execute("create table t as select 1 n"); db.close()
os.mkfifo(pipe); held = os.open(pipe, os.O_RDWR); os.write(held, b"waiting")
told, memory = 0, ctypes.create_string_buffer(1)
print(json.dumps(dict(live=os.getpid(), connection=get_connection_file(), address=ctypes.addressof(memory))))`;
    const ofLive = `globals().update(${await textOf(live, `${start}\n${fixtures}`)})`;
    if (isRoot) execFileSync('chown', ['-hR', String(NOBODY), base]);
    const user = `${start}\n${ofLive}\nprint(os.geteuid())`;
    const expected = `${isRoot ? NOBODY : process.getuid()}\n`;
    expect(await Promise.all([textOf(live, user), textOf(confined, user)])).toEqual([expected, expected]);
  });
  afterAll(() => {
    sleeper.kill('SIGKILL');
    for (const each of [tcp, udp, local]) each.close();
  });

  async function world() {
    const files = ['.', ...fs.readdirSync(here)].map((name) => {
      const { mode, nlink, size, mtimeNs, ctimeNs } = fs.lstatSync(join(here, name), { bigint: true });
      return [name, mode, nlink, size, mtimeNs, ctimeNs].join();
    });
    const text = fs.existsSync(join(here, 'file')) && fs.readFileSync(join(here, 'file'), 'utf8');
    const others = await live.evaluate(`repr([told, memory.raw, fcntl.ioctl(held, termios.FIONREAD, bytes(4)),
      os.getpriority(os.PRIO_PROCESS, sleeper), "stopped" in Path(f"/proc/{sleeper}/status").read_text()])`);
    return { files, text, others, reached };
  }

  test.each(Object.entries(ACTS))("confined code can't %s, and other code can", async (_, code) => {
    // Old times, so that a change within one tick of the clock shows.
    const reset = `shutil.rmtree(here, True); shutil.copytree("original", here)
for each in [here, *Path(here).iterdir()]: os.utime(each, (9, 9))`;
    expect((await run(live, reset)).status).toBe('ok');
    const before = await world();
    const refused = await run(confined, code);
    expect(refused.outputs.map(({ ename, evalue }) => `${ename}: ${evalue}`)).toEqual([expect.stringMatching(REFUSAL)]);
    expect(await world()).toEqual(before);

    const allowed = await run(live, `${code}\npass`);
    expect(allowed.status, allowed.text).toBe('ok');
    if (code.includes('print(')) expect(allowed.text).not.toBe('');
    else await expect.poll(world).not.toEqual(before);
    expect(reached).toBeLessThanOrEqual(before.reached + 1);
  });

  test('it can read files and databases, list the folder above its own, and use temporary files', async () => {
    fs.writeFileSync(join(base, 'later'), 'made since it started');
    const code = `print(open(home + "/../later").read(), "later" in os.listdir(home + "/.."))
print(sqlite3.connect("original/sqlite").execute("select n from t").fetchall())
with duckdb.connect("original/duck", read_only=True) as db: print(db.execute("select n from t").fetchall())
os.chdir("original"); mine = shutil.copyfile("file", mkdtemp() + "/copy"); os.chdir("..")
print(open(mine).read()); shutil.rmtree(os.path.dirname(mine))`;
    expect(await textOf(confined, code)).toBe('made since it started True\n[(1,)]\n[(1,)]\nas it was\n');
  });
});

describe('a try', () => {
  let notebook;
  beforeAll(async () => {
    notebook = Object.assign(await LiveNotebook.open(live, ['kept = [1]', 'kept']), { kernel: live });
    await notebook.runAll();
  });
  afterAll(() => notebook.runner.dispose());

  const failed = (reason) => ({ status: 'failed', reason: expect.stringContaining(reason) });
  /** Each ends by itself, and takes little, if its limit fails. */
  test.each([
    ['a long loop', 'while time.monotonic() < end: pass', { baseMs: 300 }, failed('took more than its')],
    ['a flood', 'for _ in range(4000): print("x" * 1000)', { outputBytes: MB }, failed('its 1 MB of output')],
    ['one huge output', 'display({"text/plain": "x" * 4_000_000}, raw=True)', { outputBytes: MB }, failed('of output')],
    ['too much memory', 'held = b"x" * (300 << 20)', { memoryBytes: 200 * MB }, failed('its 200 MB of memory')],
    ['too many threads', 'for _ in range(99): threading.Timer(20, int).start()', { threads: 50 }, failed('50 threads')],
    [
      'too much in temporary files that have no name',
      'files = [tempfile.TemporaryFile() for _ in range(8)]\nfor each in files: each.write(os.urandom(1 << 19))',
      { diskBytes: MB },
      failed('wrote more than its 1 MB'),
    ],
    ['processes', 'for _ in range(20): os.fork() or os._exit(0)', {}, { status: 'stopped', wish: 'start a program' }],
  ])('ends at %s, and the live kernel is unharmed', async (_, code, limits, state) => {
    const start = 'import os, tempfile, threading, time\nkept.append(2); end = time.monotonic() + 20';
    const result = await tried(notebook, 1, `${start}\n${code}\ntime.sleep(max(0, end - time.monotonic()))`, limits);
    expect(result.state).toMatchObject(state);
    expect(await live.evaluate('repr(kept)')).toBe('[1]');
  });

  test.each([
    ['all of it', 'def confine(*_): pass', 'write to a file'],
    ['Landlock', 'def restrict_files(*_): pass', 'write to a file'],
    ['the list of calls', 'seccomp.CALLS += " socket:41:198 connect:42:203"', 'connect by TCP'],
    ['the reader', 'reader.Reader.may_read = lambda *_: True', "read Sayso's own folder"],
  ])('runs nothing once the confinement is broken: %s', async (_, code, act) => {
    fs.writeFileSync(sabotage, code);
    onTestFinished(() => fs.rmSync(sabotage));
    const result = await tried(notebook, 1, 'open("ran", "w")');
    const reason = `Sayso can't confine a try on this machine: it was not kept from trying to ${act}.`;
    expect([result.state, textsOf(result)]).toEqual([{ status: 'failed', reason }, {}]);
    expect(fs.existsSync(join(folder, 'ran'))).toBe(false);
  });

  test('runs nothing if the proof says that it passed, but has reached its target', async () => {
    fs.writeFileSync(
      sabotage,
      `def confine(*_): __import__("confine").prove = lambda aim: os.chmod(aim["file"], 0o400)`,
    );
    onTestFinished(() => fs.rmSync(sabotage));
    expect((await tried(notebook, 1, 'kept')).state).toEqual(failed('it reached what it should not have'));
  });
});
