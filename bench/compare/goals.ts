import { rounded } from '../harness/statistics.ts';
import { FRAME_MS } from '../harness/typing.ts';
import { describeRatio, describeVerdict } from '../harness/verdicts.ts';
import { ROWS } from './rows.ts';

/** Medians. The others' are NaN where they have not been measured. */
export interface Standing {
  readonly sayso: number;
  readonly bestPeer: number;
  readonly floor: number;
  /** Of Sayso's rounds. */
  readonly range: readonly [least: number, most: number];
}

export interface Goal {
  readonly text: string;
  judge(standing: Standing): string;
}

const FIRST_SCRIPT_KB = 600;

const timesBetter = (factor: number, text = `${factor}× the best peer`): Goal => ({
  text,
  judge: ({ sayso, bestPeer }) => describeRatio(sayso / bestPeer, 1 / factor),
});
const nearFloor = (factor: number): Goal => ({
  text: `within ${factor}× of the floor`,
  judge: ({ sayso, floor }) => describeRatio(sayso / floor, factor),
});
const frames = (most: number, text: string): Goal => ({
  text,
  judge: ({ sayso }) => describeVerdict(`${rounded(sayso / FRAME_MS)} frames`, sayso <= most * FRAME_MS),
});
const [oneFrame, twoFrames] = [frames(1, 'one frame'), frames(2, 'two frames')];
const smallScript: Goal = {
  text: `${FIRST_SCRIPT_KB} kB`,
  judge: ({ sayso }) => describeRatio(sayso / (1000 * FIRST_SCRIPT_KB), 1),
};
const nothingLost: Goal = {
  text: 'nothing lost',
  judge: ({ range: [least] }) => describeVerdict(`${rounded(100 - least)} % lost`, least === 100),
};
const noFreeze: Goal = {
  text: 'none over 100 ms',
  judge: ({ range: [, most] }) => describeVerdict(most ? `${rounded(most)} ms` : 'none', most <= 100),
};

/** The lines of the table, in order. */
export const LINES: readonly (readonly [trial: string, row: string, goal?: Goal])[] = [
  ['start', ROWS.start, timesBetter(6)],
  ['open', ROWS.open, timesBetter(10)],
  ['open-huge', ROWS.openHuge, timesBetter(10)],
  ['open-huge', ROWS.heap, timesBetter(4, 'a quarter of the best peer')],
  ['start', ROWS.keySmall, oneFrame],
  ['open', ROWS.key, oneFrame],
  ['start', ROWS.shiftEnter, twoFrames],
  ['run-all', ROWS.runAll, nearFloor(1.15)],
  ['print', ROWS.print, nearFloor(1.3)],
  ['print', ROWS.kept, nothingLost],
  ['print', ROWS.freeze, noFreeze],
  ['flush', ROWS.flush, nearFloor(1.2)],
  ['flush', ROWS.kept, nothingLost],
  ['flush', ROWS.freeze],
  ['start', ROWS.script, smallScript],
  ['start', ROWS.scriptAtRest],
  ['agent', ROWS.editAndRun, timesBetter(5, '5× the peer')],
  ['card', ROWS.card, twoFrames],
  ['agent', ROWS.bytesRead, timesBetter(2, 'half of the peer')],
  ['agent', ROWS.toolBytes],
];
