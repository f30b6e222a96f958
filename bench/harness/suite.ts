import { messageOf } from '../../src/core/errors.ts';
import { describeRow, type Outcome, type Results, withRound } from './results.ts';
import { type Conditions, now, Stage, TookTooLong } from './stage.ts';

/** One piece of work by one subject, which gives the figures of one or more rows. */
export interface Trial {
  readonly name: string;
  readonly subject: string;
  run(stage: Stage): Promise<void>;
}

export interface Suite {
  /** Those with one name stand together, so that subjects take turns at the same work. */
  readonly trials: readonly Trial[];
  readonly rounds: number;
  /** Where its table is in docs/, if not in performance.md. */
  readonly page?: string;
  /** Multiplies the cap on each wait. */
  readonly patience?: number;
  /** Installs what is missing, and names the versions that will be measured. */
  prepare(): string[];
  /** In Markdown. */
  table(results: Results): string;
}

/** A whole trial, with its setting up, may take this many times the cap on one wait. */
const CAPS_IN_A_TRIAL = 4;

export interface Plan {
  readonly trials: readonly Trial[];
  readonly rounds: number;
  /** The first round is always whole. Later ones leave out the slowest trials, as far as it takes to end in time. */
  readonly minutes: number;
}

/** After each trial, yields what came of all its rounds so far. One that ran into the cap is not repeated. */
export async function* runRounds(
  { trials, rounds, minutes }: Plan,
  conditions: Conditions,
  setting: readonly string[],
): AsyncGenerator<{ trial: Trial; outcome: Outcome }> {
  const deadline = now() + minutes * 60_000;
  const outcomes = new Map<Trial, Outcome>();
  const durations = new Map<Trial, number>();
  for (let round = 1; round <= rounds; round++) {
    const chosen = round === 1 ? trials : quickestWithin(durations, (deadline - now()) / (rounds - round + 1));
    for (const trial of trials.filter((trial) => chosen.includes(trial))) {
      const began = now();
      const latest = { ...(await runOnce(trial, conditions)), rounds: 1, setting, date: new Date().toISOString() };
      const ms = now() - began;
      if (latest.failures.some(({ capMs }) => capMs)) durations.delete(trial);
      else durations.set(trial, ms);
      console.error(`Round ${round}: ${trial.name}, ${trial.subject} (${(ms / 1000).toFixed(1)} s)`);
      for (const row of Object.keys(latest.figures)) console.error(`  ${row}: ${describeRow(latest, row)}`);
      const outcome = withRound(outcomes.get(trial), latest);
      outcomes.set(trial, outcome);
      yield { trial, outcome };
    }
  }
}

function quickestWithin(durations: ReadonlyMap<Trial, number>, allowedMs: number): Trial[] {
  let totalMs = 0;
  return [...durations]
    .sort(([, a], [, b]) => a - b)
    .flatMap(([trial, ms]) => {
      totalMs += ms;
      return totalMs <= allowedMs ? [trial] : [];
    });
}

async function runOnce(trial: Trial, conditions: Conditions): Promise<Pick<Outcome, 'figures' | 'failures'>> {
  const stage = new Stage(`${trial.name}-${trial.subject}`, conditions);
  const stop = () => stage.clear().then(() => process.exit(130));
  process.on('SIGINT', stop).on('SIGTERM', stop);
  try {
    await stage.within('the whole trial', trial.run(stage), CAPS_IN_A_TRIAL * conditions.capMs);
    return { figures: stage.figures, failures: [] };
  } catch (error) {
    stage.failed = true;
    console.error(`${stage.name} failed. ${messageOf(error)}`);
    const [message = ''] = messageOf(error).split('\n');
    const capMs = error instanceof TookTooLong ? conditions.capMs : undefined;
    return { figures: { ...stage.figures }, failures: [{ message, capMs }] };
  } finally {
    await stage.clear();
    process.off('SIGINT', stop).off('SIGTERM', stop);
  }
}
