import { describe, expect, test, vi } from 'vitest';
import { withRunOnlyByHand } from '../../src/core/notebook/cell.ts';
import { isolateMachine } from '../kernels/support.ts';
import {
  CHAIN,
  edit,
  planOf,
  ranIn,
  remove,
  rerun,
  runningAll,
  setSource,
  sharedKernel,
  untilInput,
  WAITS,
} from './support.ts';

isolateMachine();
const open = sharedKernel();
const afterRunAll = runningAll(open);

const permit = (sources, alsoRuns = () => false) => ({
  sessionId: null,
  sources: new Map(Object.entries(sources)),
  alsoRuns,
});

describe('holds', () => {
  const HOLDS = {
    'person-edit': (notebook) => notebook.change(edit(1, 'b = a + 2')),
    'agent-code': (notebook) => {
      notebook.consent.noteAgentCode('b = a + 2', { id: 'a', source: 'b = a + 1' }, []);
      notebook.change(edit(1, 'b = a + 2'));
    },
    'by-hand': ({ document }) =>
      document.apply([{ kind: 'update', cellId: 'c1', fields: { metadata: withRunOnlyByHand({}, true) } }], {
        kind: 'person',
      }),
    costly: (notebook) => notebook.act(edit(1, 'def save(): open("out.txt", "w").close()\nsave()\nb = a + 1')),
  };

  test.each(Object.keys(HOLDS))(
    '%s leaves a dependent and its own stale, even in Auto, and is named when needed first',
    async (hold) => {
      const notebook = await afterRunAll(CHAIN);
      notebook.allowsUnforeseen = true;
      await HOLDS[hold](notebook);
      expect(notebook.runner.plan({ cellIds: ['c0'] }).left).toMatchObject([{ cellId: 'c1', hold }, { cellId: 'c2' }]);
      expect(ranIn(await notebook.act(edit(0, 'a = 5')))).toEqual(['c0']);
      expect(notebook.states[2]).toBe('stale');
      const [first] = notebook.runner.plan({ cellIds: ['c2'] }).cells;
      expect(first).toMatchObject({ cellId: 'c1', role: 'first', needs: hold === 'person-edit' ? [] : [hold] });

      const unasked = notebook.runner.start(
        { cellIds: ['c2'] },
        permit({ c2: CHAIN[2] }, () => true),
      );
      await unasked.done;
      expect(unasked).toMatchObject({
        status: 'aborted',
        ran: [],
        reason: expect.stringContaining('has to run first'),
      });
      expect(ranIn(await notebook.act(rerun(2)))).toEqual(['c1', 'c2']);
    },
  );

  test('a cell that took over 30 s is costly, also after a restart, until the yes is remembered', async () => {
    const notebook = await open([WAITS, 'print(answer)']);
    const run = notebook.start({ cellIds: notebook.ids });
    await untilInput(notebook, 'c0');
    const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 31_000);
    notebook.runner.answerInput('yes');
    await run.done;
    clock.mockRestore();
    expect(notebook.texts).toEqual(['Go on? yes\n', 'yes\n']);
    await notebook.runner.restart();
    expect(notebook.states).toEqual(['unrun', 'unrun']);
    const needs = () => notebook.runner.plan({ cellIds: ['c1'] }).cells[0].needs;
    expect(needs()).toEqual(['costly']);
    notebook.consent.allowCostly('c0', WAITS);
    expect(needs()).toEqual([]);
  });

  test('what was written to a database on disk is never written again by implication', async () => {
    const notebook = await afterRunAll([
      'import sqlite3\ndb = sqlite3.connect("rows.db")\ncursor = db.cursor()',
      'cursor.execute("create table t(x)");',
      'n = 1',
      'cursor.execute("insert into t values (?)", [n]);',
      'print(cursor.execute("select count(*) from t").fetchall())',
    ]);
    expect(ranIn(await notebook.act(rerun(4)))).toEqual(['c4']);
    expect(ranIn(await notebook.act(edit(2, 'n = 2')))).toEqual(['c2']);
    expect(notebook.runner.status('c3')).toMatchObject({ state: 'stale', hold: 'costly' });
    expect(ranIn(await notebook.act(rerun(3)))).toEqual(['c3', 'c4']);
    expect(notebook.texts[4]).toBe('[(2,)]\n');
  });

  test('defining a function that writes files is not costly, and calling it is', async () => {
    const { runner } = await open(['def save(x): x.to_csv("a.csv")', 'save(1)']);
    expect(runner.plan({ cellIds: ['c1'] }).cells.map(({ effects }) => effects)).toEqual([[], ['write files']]);
  });
});

describe('plans and permits', () => {
  test('a plan counts pending changes, and changes nothing', async () => {
    const notebook = await afterRunAll(CHAIN);
    expect(planOf(notebook, { cellIds: ['c3'] }, setSource('c3', 'other = b'))).toEqual(['named c3']);
    expect(planOf(notebook, { cellIds: ['c0'] }, setSource('c0', 'z = 1'))).toEqual([
      'named c0',
      'after c1',
      'after c2',
    ]);
    expect(planOf(notebook, { cellIds: [], deletedIds: ['c1'] })).toEqual(['after c2']);
    expect(new Set(notebook.states)).toEqual(new Set(['fresh']));
  });

  test('a planned dependent that turns out not to be affected is skipped', async () => {
    const notebook = await afterRunAll(['class A:\n    def show(self): print(1)\na = A()', 'pass', 'print(vars(a))']);
    expect(planOf(notebook, { cellIds: ['c1'] }, setSource('c1', 'a.show()'))).toEqual(['named c1', 'after c2']);
    expect(ranIn(await notebook.act(edit(1, 'a.show()')))).toEqual(['c1']);
    expect(notebook.states[2]).toBe('fresh');
  });

  test('a dependent that the permit leaves out stays stale, with all that needs it', async () => {
    const notebook = await afterRunAll(CHAIN);
    const run = notebook.runner.start({ cellIds: ['c0'] }, permit({ c0: CHAIN[0], c2: CHAIN[2] }));
    await run.done;
    expect([run.status, notebook.states]).toEqual(['ok', ['fresh', 'stale', 'stale', 'fresh']]);
  });

  test('a cell that is edited or deleted before its turn does not run', async () => {
    for (const change of [edit(1, 'print("other")'), remove(1)]) {
      const notebook = await open([WAITS, 'print("allowed")']);
      const run = notebook.start({ cellIds: notebook.ids });
      await untilInput(notebook, 'c0');
      notebook.change(change);
      notebook.runner.answerInput('');
      await run.done;
      expect([run.status, ranIn(run)]).toEqual(['aborted', ['c0']]);
      expect(run.reason).toContain('before its turn');
    }
  });

  test('cells are linked by the names that pass between them', async () => {
    const { runner } = await afterRunAll(['xs = []\nk = 1', '# Fill it\nxs.append(k)', 'print(xs)']);
    expect(runner.links('c1')).toEqual({
      dependsOn: [{ cellId: 'c0', name: 'k', via: ['k', 'xs'] }],
      dependents: [{ cellId: 'c2', name: 'cell 3', via: ['xs'] }],
      files: { read: [], written: [] },
    });
    expect(runner.name('c1')).toBe('Fill it');
  });

  test('a failed cell is linked to the cell that waits on it', async () => {
    const notebook = await open(['a = 0', 'b = 6 // a', 'print(b)']);
    await notebook.runAll();
    expect(notebook.runner.links('c1').dependents).toMatchObject([{ cellId: 'c2', via: ['b'] }]);
    expect(notebook.runner.links('c2').dependsOn).toMatchObject([{ cellId: 'c1' }]);
  });
});
