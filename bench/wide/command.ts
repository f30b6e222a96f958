import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { PYTHON } from '../../checks/python.ts';
import { packagePath } from '../../src/system/package-root.ts';
import { BOOK, notebookText, ordinaryCells } from '../harness/notebooks.ts';
import { familyOf, firstLineOf, launch, runToEnd } from '../harness/processes.ts';
import { connectToSayso, openWorkplace, runCells, saysoCommand, serveFlags, startSayso } from '../harness/sayso.ts';
import { type Stage, verify } from '../harness/stage.ts';
import { atTwoSizes, repeat } from './benchmark.ts';

const IDLE_MS = 3000;

export const command = atTwoSizes('command', 'The command', [20, 10_000, 'cells'], async (stage, length) => {
  stage.write(BOOK, notebookText(ordinaryCells(length)));
  const options = { python: PYTHON };
  await repeat(3, async () => {
    const { stop } = await stage.time('`sayso`, until it is ready', () => startSayso(stage, options, BOOK));
    const again = saysoCommand(BOOK, ...serveFlags(options));
    await stage.time('A second `sayso` on that folder', () => runToEnd(stage, 'its end', again));
    await stage.time('`sayso mcp`, until it is connected', () => connectToSayso(stage));
    await stage.time('Ctrl-C', stop);
  });
  const npm = ['npm', 'start', '--silent', '--no-update-notifier', `--prefix=${packagePath('.')}`, '--'] as const;
  await stage.time('A repeat `npm start`', () => firstLineOf(launch(stage, [...npm, BOOK, ...serveFlags(options)])));
});

export const idle = atTwoSizes(
  'idle',
  'At rest, with a page and a kernel',
  [20, 10_000, 'cells'],
  async (stage, length) => {
    const workplace = await openWorkplace(stage, ordinaryCells(length), { python: PYTHON, mode: 'auto' });
    const { tab, agent } = workplace;
    await runCells(agent, [0]);
    await agent.call('jupyter_save_notebook');
    const { server, kernel } = await recordIdleCpu(stage, workplace);
    stage.record('Memory of the server', residentBytesOf([server]), 'bytes');
    stage.record('Memory of the kernel', residentBytesOf(kernel), 'bytes');
    stage.record('Heap of the page', await tab.heapBytes(), 'bytes');
  },
);

export async function recordIdleCpu(
  stage: Stage,
  { sayso, tab }: Awaited<ReturnType<typeof openWorkplace>>,
): Promise<{ server: number; kernel: number[] }> {
  verify(process.platform === 'linux', 'This reads /proc, which only Linux has.');
  await sleep(IDLE_MS / 2);
  const [server = 0, ...kernel] = familyOf(sayso.child.pid ?? 0);
  const meters = {
    server: async () => cpuMsOf([server]),
    kernel: async () => cpuMsOf(kernel),
    page: () => tab.busyMs(),
  };
  const measure = async ([part, busyMs]: [string, () => Promise<number>]): Promise<[string, number]> => {
    const before = await busyMs();
    await sleep(IDLE_MS);
    return [part, (100 * ((await busyMs()) - before)) / IDLE_MS];
  };
  for (const [part, share] of await Promise.all(Object.entries(meters).map(measure))) {
    stage.record(`CPU of the ${part}`, share, '%');
  }
  return { server, kernel };
}

function cpuMsOf(pids: readonly number[]): number {
  const threads = pids.flatMap((pid) => readdirSync(`/proc/${pid}/task`).map((id) => `/proc/${pid}/task/${id}`));
  return threads.reduce(
    (sum, thread) => sum + Number.parseInt(readFileSync(`${thread}/schedstat`, 'utf8'), 10) / 1e6,
    0,
  );
}

function residentBytesOf(pids: readonly number[]): number {
  const kibibytesOf = (pid: number) => Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]);
  return pids.reduce((sum, pid) => sum + kibibytesOf(pid) * 1024, 0);
}
