import { expect, test } from 'vitest';
import { seededDice } from '../../checks/reactivity/edits.ts';
import { sharedReference } from '../dataflow/support.ts';
import { openGate } from '../support/gate.ts';
import { Model } from './promises-model.ts';

const reference = sharedReference();
const SEED = process.env.SEED ?? '1';
const SEQUENCES = Number(process.env.SEQUENCES ?? 12);

test('only what a card or a dialog showed happens, what it promised happens or is reported, and no fresh cell is wrong', {
  timeout: SEQUENCES * 10_000,
}, async () => {
  const model = new Model(await openGate({ first: '' }), reference);
  for (let sequence = 0; sequence < SEQUENCES; sequence++) {
    await model.play(seededDice(`${SEED} ${sequence}`), 50);
    expect(model.faults, model.log.map((line) => JSON.stringify(line)).join('\n')).toEqual([]);
  }
  for (const [what, count] of Object.entries({ ...model.seen, ...model.amended, ...model.undone }))
    expect(count, what).toBeGreaterThan(0);
});
