import { expect, test } from 'vitest';
import { seededDice } from '../../checks/reactivity/edits.ts';
import { isolateMachine } from '../kernels/support.ts';
import { sharedKernel, sharedReference } from './support.ts';

isolateMachine();
const open = sharedKernel();
const reference = sharedReference();

const PROGRAMS = Number(process.env.PROGRAMS ?? 12);
const START = [
  'import random, math\nclass K:\n    all = []\n    def __init__(self, v): self.v = v\n    def grow(self, x): self.v.append(x)\ndef f(x): return x',
  'a = [1]\nn = 1',
  'b = [2]\nm = 2\nit = iter(range(99))',
  'c = [3]\nd = {"k": [4]}\no = K([5])\nrandom.seed(0)',
];
// L stands for a list, N for a number, and # for a digit.
const STATEMENTS = [
  ...[
    'L = [#]',
    'L = L',
    'L = L + [N]',
    'L = list(L)',
    'L += [#]',
    'L.append(N)',
    'L.reverse()',
    'L[:1] = [#]',
    'L, L = L, L',
  ],
  ...['N = #', 'N = N + #', 'N += len(L)', 'N = len(L)', 'if N % 2: N = #', 'if N > #: L.append(#)', 'if N % 2: L = L'],
  ...[
    'for N in range(N % 3): L.append(#)',
    'try: N = 6 // (N % 2)\nexcept ZeroDivisionError: L = []',
    'del L\nL = [#]',
  ],
  ...[
    'd["k"] = L',
    'L = d["k"]',
    'd["k"].append(#)',
    'd = {"k": L}',
    'o = K(L)',
    'o.grow(#)',
    'L = o.v',
    'o.all.append(#)',
  ],
  ...[
    'def f(x): return x + [N]',
    'def f(x):\n    x.append(#)\n    return x',
    'f = lambda x: L',
    'L = f(L)',
    'print(f([]))',
  ],
  ...[
    'def f(x):\n    global N\n    N = len(x) + #\n    return x',
    'it = iter(range(#, 99))',
    'N = next(it)',
    'math.tau = #',
  ],
  ...[
    'it = (i + N for i in range(99))',
    'N = random.randrange(9)',
    'random.seed(#)',
    'random.shuffle(L)',
    'N = 1 // (N % 4)',
  ],
  ...[
    'print(L)',
    'print(L, N)',
    'print(N)',
    'print(d, o.v)',
    'print(L is L, K.all)',
    'print(math.tau)',
    'print(a, b, c, n, m)',
  ],
];

function makeCell(dice) {
  const fill = { L: () => dice.pick('abc'), N: () => dice.pick('nm'), '#': () => dice.below(9) };
  const lines = Array.from({ length: 1 + dice.below(2) }, () => dice.pick(STATEMENTS));
  if (dice.below(2)) lines.push('print(L, N)');
  return lines.join('\n').replace(/\b[LN]\b|#/g, (mark) => fill[mark]());
}

function makeAction(dice, length) {
  const [cell, to] = [0, 0].map(() => START.length + dice.below(length - START.length));
  const kind = dice.pick(['edit', 'edit', 'edit', 'insert', 'run', 'run', 'move', length > 8 ? 'delete' : 'insert']);
  return { do: kind, cell: kind === 'run' ? dice.below(length) : cell, to, source: makeCell(dice) };
}

test.each(Array.from({ length: PROGRAMS }, (_, seed) => seed))(
  'whatever is done to generated program %i, no cell shown as up to date is wrong',
  async (seed) => {
    const dice = seededDice(String(seed));
    const startsUnrun = seed % 4 === 3;
    const notebook = await open([...START, ...Array.from({ length: 9 }, () => makeCell(dice))]);
    notebook.allowsUnforeseen = seed % 2 === 0;
    const history = [notebook.document.cells.map(({ source }) => source)];
    const expectRight = async () => {
      const expected = await reference(notebook);
      const { states, texts } = notebook;
      const wrong = texts.flatMap((text, cell) =>
        /fresh|error/.test(states[cell]) && text !== expected[cell] ? { cell, text, expected: expected[cell] } : [],
      );
      expect(wrong, JSON.stringify(history)).toEqual([]);
    };

    if (!startsUnrun) await notebook.runAll();
    for (let turn = 0; turn < 12; turn++) {
      const action = makeAction(dice, notebook.ids.length);
      const manner = dice.pick(['run', 'run', 'run', 'run', 'leave', 'only']);
      history.push({ manner, ...action });
      if (manner === 'run') await notebook.act(action);
      else notebook.change(action);
      if (manner === 'only') await notebook.run({ cellIds: [notebook.ids[action.cell]], only: true });
      await expectRight();
    }
    notebook.allowsUnforeseen = true;
    await notebook.run({
      cellIds: notebook.ids.filter((_, cell) => notebook.states[cell] !== 'fresh'),
      stopOnError: false,
    });
    await expectRight();
    expect(
      notebook.states.filter((state) => !/fresh|error/.test(state)),
      JSON.stringify(history),
    ).toEqual([]);
  },
);
