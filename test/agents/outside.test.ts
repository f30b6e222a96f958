import { spawn } from 'node:child_process';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { setUp } from '../outside/support.ts';
import { edit, run } from '../support/chat.ts';
import { cleanEnvironment } from '../support/sayso.ts';
import { use } from '../support/scripted-model.ts';
import { AGENTS, expectPlotAndPage, payloadIn, startWorld } from './support.ts';

const SCRIPTS = {
  'claude-code': (printed) => `${printed.trim()} --print Begin`,
  // This model calls tools itself. The default one, which the chat's tests have, calls them from a script.
  codex: () => 'codex exec --model gpt-5.5 --skip-git-repo-check Begin',
  gemini: () => 'gemini --prompt Begin',
};

/** Sets the agent up as `sayso connect` says, and gives it one prompt. Resolves with what it prints. */
function runAgent(name, { sayso, home, folder, env, model }) {
  const { printed } = setUp({ ...sayso, env }, name);
  AGENTS[name].prepare(home, model.url, printed);
  const options = { cwd: folder, env: cleanEnvironment(home, env), detached: true };
  const shell = spawn('sh', ['-c', `exec 2>&1\n${SCRIPTS[name](printed)}`], options);
  shell.stdin.end();
  onTestFinished(() => shell.exitCode === null && process.kill(-shell.pid, 'SIGKILL'));
  return text(shell.stdout);
}

const CASES = Object.keys(AGENTS).flatMap((name) => [
  [name, 'with no proxy', 'SIGINT'],
  [name, 'behind a proxy', 'SIGKILL'],
]);

test.for(CASES)(
  '%s, %s, gets a plot and a full page, and goes on after a %s at a card',
  async ([name, way, signal]) => {
    const world = await startWorld(name, { behindProxy: way === 'behind a proxy' });
    const { model } = world;
    let restarted;
    model.script(
      use('jupyter_get_cells', { endIndex: 100 }),
      edit('fit', 'fit = 1', 'fit = 2'),
      () => restarted.then(() => edit('fit', 'fit = 1', 'fit = 3')),
      run('figure'),
      'That is all.',
    );
    const printed = runAgent(name, world);
    await world.card(/^Edit fit/);
    restarted = world.sayso.stop(signal).then(world.start);
    await restarted;
    await world.allow(/^Edit fit/);
    await world.allow(/^Run /);
    expect(await printed).toContain('That is all.');

    const [page, cut, accepted, plot] = model.results();
    expectPlotAndPage(plot, page);
    expect(cut.text).toMatch(/Sayso (is stopping|has stopped)/);
    expect(payloadIn(accepted)).toMatchObject({ status: 'accepted', cell: { id: 'fit' } });
    expect(world.proxy.refused).toEqual([]);
  },
);
