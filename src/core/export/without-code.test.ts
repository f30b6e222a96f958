import { expect, test } from 'vitest';
import { withoutCode } from './without-code.ts';

const TRACEBACK =
  'Traceback (most recent call last):\n  File "1.py", line 2, in <module>\n    SOURCE\n    ~^~\nKeyError: 1';
const stream = (name, text) => ({ output_type: 'stream', name, text });
const error = (evalue) => ({ output_type: 'error', ename: 'Error', evalue, traceback: ['----> 1 SOURCE'] });

test.for([
  [stream('stderr', '1.py:3: UserWarning: two\nlines\n  SOURCE\nnext'), '1.py:3: UserWarning: two\nlines\nnext'],
  [stream('stdout', `before\n${TRACEBACK}\n  a  b`), 'before\nKeyError: 1\n  a  b'],
  [stream('stderr', '\x1b[36m  Cell \x1b[32mIn[1], line 1\n----> 1 SOURCE\n      2 SOURCE\n\nKeyError'), 'KeyError'],
  [stream('stdout', '12:00: done: 1\n  a  b'), '12:00: done: 1\n  a  b'],
  [error("Command 'b'SOURCE\\n'' returned non-zero exit status 1."), 'The command returned non-zero exit status 1.'],
  [error(`In a worker\n${TRACEBACK}`), 'In a worker\nKeyError: 1'],
])('no output quotes the code: %j', ([output, rest]) => {
  const cell = { id: 'a', source: 'SOURCE', metadata: {}, executionCount: 1, outputs: [] };
  const cells = [
    { ...cell, type: 'code', outputs: [output] },
    { ...cell, type: 'raw' },
  ];
  const bare = withoutCode({ cells, metadata: {} });
  const [{ text, evalue }] = bare.cells[0].outputs;
  expect([text ?? evalue, JSON.stringify(bare).includes('SOURCE')]).toEqual([rest, false]);
});
