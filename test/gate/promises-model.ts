import { AsyncLocalStorage } from 'node:async_hooks';
import { textOf } from '../../checks/reactivity/live-notebook.ts';
import { canBeRewritten, hasTicks, offeredIn } from '../../src/core/approval/amendment.ts';
import { newCell, runsOnlyByHand, withRunOnlyByHand } from '../../src/core/notebook/cell.ts';
import { PATH } from '../support/gate.ts';

// L is a list, N a number and # a digit. `slowly` leaves time for a Stop, and `open` makes a cell costly.
const START = 'from time import sleep\nslowly = lambda: sleep(0.02)\na = b = c = 1\nxs = []';
const STATEMENTS = [
  ...['N = #', 'N = N + #', 'N = N + N', 'N = len(xs) + N', 'xs = [N]', 'xs.append(N)', 'if N % 2: xs.append(#)'],
  ...['N = 6 // (N % 4)', 'slowly(); N = N + 1', 'open("log.txt", "a").close(); N = N + 2', 'pass'],
];
const isCostly = ({ source }) => source.includes('open(');

/** An agent's change can land between the person's look at a cell and their edit. */
function unlessOvertaken(error) {
  if (!['STALE_CELL', 'CELL_NOT_FOUND'].includes(error.code)) throw error;
}

/** Where the agent's changes have landed already, a yes only adds the person's text. */
function toBeMade({ applied, changes, offered = [] }) {
  if (!applied) return changes;
  return offered.map(({ proposed }, index) => ({ ...changes[index], before: proposed.after }));
}

/**
 * Plays agents and a person, and keeps its own account of what each yes covers. Every effect happens in the
 * asynchronous context of the action that caused it, and is checked against that action's yes.
 */
export class Model {
  faults = [];
  seen = { cards: 0, dialogs: 0, anyway: 0, onlyMine: 0, stops: 0, undos: 0, restores: 0, kept: 0, left: 0, fresh: 0 };
  amended = { edited: 0, editedAfterLanding: 0, partial: 0, outdatedYes: 0 };
  undone = { steps: 0, redos: 0, refusals: 0, exact: 0 };
  #acting = new AsyncLocalStorage();
  #yesOf = new WeakMap();
  /** Sources that an agent wrote, and that no yes has covered. */
  #unallowed = new Set();
  #serial = 0;
  #executions = 0;

  constructor(world, reference) {
    Object.assign(this, { world, reference, ...world.notebook });
    this.page = world.connect();
    const { document, kernel, runner } = world.notebook;
    const [start, execute] = [runner.start.bind(runner), kernel.execute.bind(kernel)];
    runner.start = (...given) => this.#started(start(...given), this.#acting.getStore());
    kernel.execute = (code, onEvent, cellId) => {
      this.#executions++;
      this.#checkRun(this.#yesOf.get(runner.runs[0]), { ...document.get(cellId), source: code });
      return execute(code, onEvent, cellId);
    };
    document.changed.on((change) => change.author.kind === 'agent' && this.#checkChange(change));
  }

  async play(dice, length) {
    Object.assign(this, { dice, log: [], calls: [], agents: ['manual', 'ask', 'auto'].map(this.world.agent) });
    const cells = [newCell('code', START), ...Array.from({ length: 7 }, () => newCell('code', this.#source()))];
    cells[4] = { ...cells[4], metadata: withRunOnlyByHand({}, dice.below(2) === 0) };
    this.world.change(
      ...this.world.order().map((cellId) => ({ kind: 'delete', cellId })),
      ...cells.toReversed().map((cell) => ({ kind: 'insert', cell, after: null })),
    );
    this.log.push(cells.map(({ id, source }) => [id, source]));
    await this.#run(this.world.order(), 'anyway');
    const actions = [
      ...Array(5).fill(() => this.#call()),
      ...Array(4).fill(() => this.#answer()),
      () => this.#amend(this.dice.pick(this.world.gate.cards.all)),
      () => this.#callAndAmend(),
      ...Array(4).fill(() => this.#run()),
      ...Array(3).fill(() => this.#edit()),
      ...[() => this.#undo(), () => this.#stop(), () => this.#restore()],
      ...Array(3).fill(() => this.#undoStep()),
      ...Array(3).fill(() => this.#settle()),
    ];
    for (let step = 0; step < length && this.faults.length === 0; step++) await dice.pick(actions)();
    for (const { session } of this.agents) this.world.sessions.delete(session);
    await Promise.all(this.calls.map(({ result }) => result));
    await this.#settle();
  }

  #source() {
    const fill = { N: () => this.dice.pick('abc'), '#': () => this.dice.below(9) };
    const code = `${this.dice.pick(STATEMENTS)}\nprint(N, xs)`.replace(/\bN\b|#/g, (mark) => fill[mark]());
    return `${code} # ${++this.#serial}`;
  }

  /** Any cell but the first, which the others can't do without. */
  #cell() {
    return this.dice.pick(this.world.order().slice(1)) ?? this.world.order()[0];
  }

  #states() {
    return new Map(this.world.order().map((cellId) => [cellId, this.runner.status(cellId).state]));
  }

  #fault(text, details) {
    this.faults.push(`${text}: ${JSON.stringify(details)}`);
  }

  #started(run, yes) {
    this.#yesOf.set(run, Object.assign(yes, { run }));
    for (const { source } of yes.shown()) this.#unallowed.delete(source);
    return run;
  }

  #checkRun(yes, cell) {
    const { id, source } = cell;
    if (yes.wasStopped) this.#fault('ran after Stop', source);
    if (yes.shown().some((shown) => shown.cellId === id && shown.source === source)) return;
    const isAskedFor = this.world.gate.cards.all.some(
      (card) =>
        yes.cardsThen?.has(card.id) &&
        card.subject.plan?.cells.some((each) => each.cellId === id && each.role === 'named'),
    );
    const isHeld =
      runsOnlyByHand(cell) || (isCostly(cell) && !yes.swept?.includes(id)) || this.#unallowed.has(source) || isAskedFor;
    if (isHeld || !yes.runsDependents) this.#fault('ran without a yes', source);
  }

  #checkChange({ operations, before }) {
    const shown = this.#acting.getStore().changes();
    const sources = new Map(before.cells.map(({ id, source }) => [id, source]));
    for (const operation of operations) {
      const cellId = operation.cell?.id ?? operation.cellId;
      const was = sources.get(cellId) ?? '';
      const now = operation.kind === 'delete' ? '' : ((operation.cell ?? operation.fields)?.source ?? was);
      sources.set(cellId, now);
      if (!shown.some((change) => change.cellId === cellId && change.before === was && change.after === now))
        this.#fault('changed without a yes', operation);
      if (now !== was) this.#unallowed.add(now);
    }
  }

  async #call() {
    const { dice } = this;
    const agent = dice.pick(this.agents);
    const [one, other] = [this.#cell(), this.#cell()];
    const update = { type: 'update', ...agent.guard(one), source: this.#source() };
    const insert = { type: 'insert', source: this.#source(), referenceCellId: other };
    const [remove, move] = [
      { type: 'delete', ...agent.guard(other) },
      { type: 'move', cellId: other, referenceCellId: one },
    ];
    const batches = [
      [insert, update, remove],
      [insert, { ...insert, source: this.#source() }, update, move],
    ];
    const mayDelete = this.world.order().length > 5;
    const changes = dice.pick([[], [update], [update], [insert], [move], [remove], ...batches]);
    if (!mayDelete && changes.includes(remove)) return;
    const waitSeconds = dice.pick([undefined, 0]);
    const [tool, input] =
      changes.length > 0
        ? ['apply_changes', { changes, run: dice.below(3) > 0, waitSeconds }]
        : ['run_cells', { cellIds: [one, other], waitSeconds }];
    const { mode } = agent.session.state;
    this.log.push([mode, tool, input]);

    // Where the mode is the yes, the step shows what it covers. Otherwise only an answered card does.
    const callId = `call ${++this.#serial}`;
    const step = () => agent.steps().find(({ id }) => id === callId).subject;
    const landsAtOnce = mode === 'auto' || (mode === 'ask' && !changes.includes(remove));
    const yes = {
      agent,
      step: () => agent.steps().find(({ id }) => id === callId),
      runsDependents: mode === 'auto',
      asked: changes,
      amendments: new Map(),
      changes: () => (yes.allowed ? toBeMade(yes.allowed) : landsAtOnce ? step().changes : []),
      shown: () =>
        yes.allowed?.plan?.cells ??
        (mode === 'auto' ? step().plan.cells.filter(({ cellId }) => !runsOnlyByHand(this.document.get(cellId))) : []),
    };
    Object.assign(yes, await this.#acting.run(yes, () => agent.send(tool, input, { callId })));
    if (yes.card) this.seen.cards++;
    this.calls.push(yes);
  }

  /** Left to chance, few amended cards would get a yes whose outcome can be checked. */
  async #callAndAmend() {
    await this.#call();
    await this.#answer(this.calls.at(-1)?.card?.id);
  }

  async #answer(cardId) {
    const isQuiet = cardId !== undefined || this.dice.below(2) === 0;
    if (isQuiet) await this.#settle();
    const { all } = this.world.gate.cards;
    let card = all.find(({ id }) => id === cardId) ?? this.dice.pick(all);
    for (let times = this.dice.below(3) + (cardId ? 1 : 0); times > 0; times--) card = this.#amend(card);
    const yes = card && this.calls.find((call) => call.card?.id === card.id);
    if (!yes) return;
    const denies = this.dice.below(4) === 0;
    this.log.push([denies ? 'deny' : 'allow', card.question]);
    if (denies) return void this.world.deny(card);
    const before = this.#states();
    if (!this.world.answer(card)) return;
    yes.allowed = card.subject;
    if (!isQuiet) return;
    const result = await yes.result;
    await yes.run?.done;
    if (yes.run) this.#checkKept(card.subject, yes, before);
    if (!result.error) this.#checkAmended(yes, result);
  }

  /** Edits one of the card's changes, or ticks or unticks it. Gives the card as it is then. */
  #amend(card) {
    const { dice, world } = this;
    const yes = card && this.calls.find((call) => call.card?.id === card.id);
    const offered = yes ? offeredIn(card.subject) : [];
    if (offered.length === 0) return card;
    const index = dice.below(offered.length);
    const { proposed, source, leftOut } = offered[index];
    const ticks = hasTicks(card.subject) && (!canBeRewritten(proposed) || dice.below(2) === 0);
    if (!ticks && !canBeRewritten(proposed)) return card;
    const amendment = ticks ? { source, leftOut: !leftOut } : { source: this.#source(), leftOut };
    this.log.push(['amend', card.question, index, amendment]);
    try {
      world.gate.cards.amend(card.id, index, amendment);
    } catch (error) {
      unlessOvertaken(error);
      return card;
    }
    yes.amendments.set(proposed, amendment);
    this.amended.outdatedYes++;
    if (world.answer(card)) this.#fault('a yes to the card as it was before was taken', card.question);
    return world.gate.cards.all.find(({ id }) => id === card.id);
  }

  /** By the model's own account of the amendments, and not by the card's. */
  #checkAmended({ amendments, allowed, asked }, result) {
    const kindOf = { add: 'insert', edit: 'update' };
    const isLeftOut = [...amendments].filter(([, { leftOut }]) => leftOut).map(([change]) => change);
    const rewritten = [...amendments].filter(([, { source, leftOut }]) => source !== undefined && !leftOut);
    for (const { cellId, kind, after, before } of allowed.changes) {
      const text = rewritten.find(([change]) => change.cellId === cellId && change.kind === kind)?.[1].source;
      const isDeleted = allowed.changes.some((change) => change.cellId === cellId && change.kind === 'delete');
      if (text !== undefined && after !== text) this.#fault('the card did not show the person’s text', text);
      if (before !== after && this.world.source(cellId) !== (isDeleted ? undefined : after))
        this.#fault('a change on the card did not land', after);
    }
    for (const { cellId, kind } of isLeftOut) {
      if (allowed.changes.some((change) => change.cellId === cellId && change.kind === kind))
        this.#fault('the card showed a change that was left out', [kind, cellId]);
    }
    const told = (result.changesLeftOut ?? []).map((index) => asked[index].type).sort();
    if (
      told.join() !==
      isLeftOut
        .map(({ kind }) => kindOf[kind] ?? kind)
        .sort()
        .join()
    )
      this.#fault('the agent was not told what was left out', told);
    if ((result.editedByPerson ?? false) !== rewritten.length > 0) this.#fault('editedByPerson is wrong', result);
    if (isLeftOut.length > 0) this.amended.partial++;
    if (rewritten.length > 0) this.amended[allowed.applied ? 'editedAfterLanding' : 'edited']++;
  }

  /** With nothing else going on, a card's promises hold: for its cells unless one fails, and for those that it leaves. */
  #checkKept({ changes, plan }, { run }, before) {
    const after = this.#states();
    this.seen.kept++;
    if (run.status === 'aborted') this.#fault('a run with a yes was given up', run.reason);
    if (run.ran.some(({ status }) => status !== 'ok')) return;
    for (const { cellId, role } of plan.cells) {
      const hasRun = run.ran.some((ran) => ran.cellId === cellId);
      if (!hasRun && (role === 'named' || (role === 'after' && after.get(cellId) === 'stale')))
        this.#fault('a promised cell did not run', cellId);
    }
    const runs = new Set(plan.cells.map(({ cellId }) => cellId));
    if (changes.some(({ kind, cellId }) => kind !== 'delete' && !runs.has(cellId))) return;
    this.seen.left += plan.left.length;
    for (const [cellId, state] of after) {
      const wentStale = state === 'stale' && before.get(cellId) === 'fresh';
      if (wentStale && !plan.left.some((left) => left.cellId === cellId)) this.#fault('went stale unannounced', cellId);
    }
  }

  async #run(cells = undefined, choice = this.dice.pick(['anyway', 'anyway', 'mine', 'cancel'])) {
    const { world, dice } = this;
    const waiting = world.gate.cards.all.filter(({ outdated }) => !outdated);
    const wish = { cells: cells ?? dice.pick([[this.#cell()], [world.order()[0]], 'all', 'stale']) };
    const picked = (Array.isArray(wish.cells) ? wish.cells : []).map((cellId) => ({
      cellId,
      source: world.source(cellId),
    }));
    const yes = {
      runsDependents: true,
      swept: Array.isArray(wish.cells)
        ? []
        : world.order().filter((id) => wish.cells === 'all' || this.runner.status(id).state !== 'fresh'),
      cardsThen: new Set(waiting.map(({ id }) => id)),
      shown: () => picked,
      changes: () => [],
    };
    this.log.push(['person runs', wish, choice]);
    let { prompt } = this.#acting.run(yes, () => world.run(wish));
    if (!prompt) return;

    this.seen.dialogs++;
    if (choice === 'mine' && prompt.waiting.length > 0) {
      this.seen.onlyMine++;
      wish.onlyMine = true;
      const theirs = picked.filter(({ source }) => this.#unallowed.has(source));
      yes.shown = () => picked.filter((cell) => !theirs.includes(cell));
      // Run all names every cell, so the person's own text runs although an edit to it waits.
      if (!Array.isArray(wish.cells)) yes.cardsThen = undefined;
      ({ prompt } = this.#acting.run(yes, () => world.run(wish)));
    }
    if (!prompt || choice === 'cancel') return;
    if (prompt.waiting.length > 0) this.seen.anyway++;
    const named = prompt.waiting.map(({ cellId }) => ({ cellId, source: world.source(cellId) }));
    const shown = [...yes.shown(), ...prompt.held, ...(prompt.covers?.plan.cells ?? named)];
    Object.assign(yes, { shown: () => shown, changes: () => prompt.covers?.changes ?? [] });
    if (this.#acting.run(yes, () => world.run({ ...wish, confirm: prompt.token })).prompt)
      this.#fault('a yes to a dialog was not taken', prompt);
  }

  async #edit() {
    const [cellId, other] = [this.#cell(), this.#cell()];
    const change = this.dice.pick([
      ...Array(3).fill({ kind: 'source', cellId, source: this.#source(), base: this.world.source(cellId) }),
      { kind: 'insert', cellId: `new${this.#serial}`, after: other, type: 'code', source: this.#source() },
      { kind: 'move', cellId, after: other },
      { kind: 'clear-output', cellId },
      { kind: this.world.order().length > 5 ? 'delete' : 'clear-output', cellId },
    ]);
    this.log.push(['person', change]);
    await this.page.change(PATH, change).catch(unlessOvertaken);
  }

  async #undo() {
    this.log.push(['undo']);
    this.seen.undos++;
    await this.page.call('notebook.undo', { path: PATH, redo: this.dice.below(4) === 0 }).catch(unlessOvertaken);
  }

  async #stop() {
    const running = () => this.agents.find(({ session }) => session.runs.length > 0);
    for (let tries = 0; tries < 3 && !running(); tries++) await this.#call();
    const agent = running() ?? this.dice.pick(this.agents);
    this.log.push(['stop', agent.session.state.mode]);
    if (agent.session.runs.length > 0) this.seen.stops++;
    const stopping = this.world.gate.stop(agent.session);
    for (const yes of this.calls) if (yes.agent === agent) yes.wasStopped = true;
    await stopping;
    if (this.world.gate.cards.all.some(({ sessionId }) => sessionId === agent.session.id))
      this.#fault('a card outlasted Stop', agent.session.state.mode);
  }

  async #restore() {
    const agent = this.dice.pick(this.agents);
    const turn = agent.turns().findLast(({ status, cells }) => status !== 'restored' && cells.length > 0);
    if (!turn) return;
    await Promise.all(this.calls.filter(({ allowed }) => allowed).map((yes) => yes.run ?? yes.result));
    const rest = this.dice.below(2) === 0;
    this.log.push(['restore', agent.session.state.mode, rest]);
    const before = JSON.stringify(this.document.cells.map(({ id, source }) => [id, source]));
    await this.world.restore(agent.session, turn, { rest });
    const { status, cells } = agent.turns().find(({ id }) => id === turn.id);
    if (status !== 'restored') {
      if (JSON.stringify(this.document.cells.map(({ id, source }) => [id, source])) !== before)
        this.#fault('a Restore that was refused changed cells', turn);
      return;
    }
    this.seen.restores++;
    for (const { cellId, before, kept } of cells) {
      if (!kept && (this.world.source(cellId) ?? '') !== before) this.#fault('not restored', cellId);
    }
  }

  /** Undoes any step, or redoes one or a turn. With nothing else going on, to take that back changes nothing, net. */
  async #undoStep() {
    const { dice, world, document } = this;
    const agent = dice.pick(this.agents);
    const offered = agent.session.entries.filter(
      (entry) => entry.undo?.status === 'ready' || (entry.undo ?? entry).canRedo,
    );
    const entry = dice.below(2) === 0 ? offered.at(-1) : dice.pick(offered);
    if (!entry) return;
    const isQuiet = dice.below(2) === 0;
    await Promise.all(this.calls.filter(({ allowed }) => allowed).map((yes) => yes.run ?? yes.result));
    if (isQuiet) await this.#settle();
    const outcome = () => agent.session.entries.filter(({ id }) => id === entry.id).map((each) => each.undo ?? each)[0];
    const [redo, rest] = [outcome().status !== 'ready', dice.below(3) === 0];
    this.log.push([redo ? 'redo' : 'undo step', agent.session.state.mode, entry.title, entry.id, rest]);
    const sources = () => JSON.stringify(document.cells.map(({ id, source }) => [id, source]));
    const texts = () => JSON.stringify(document.cells.map((cell) => [cell.id, cell.source, textOf(cell)]).sort());
    const [before, shown, executions] = [sources(), texts(), this.#executions];
    await world.restore(agent.session, entry, { redo, rest });
    if (outcome().conflict) {
      this.undone.refusals++;
      if (sources() !== before) this.#fault('an Undo that was refused changed cells', entry.id);
      return;
    }
    this.undone[redo ? 'redos' : 'steps']++;
    if (!isQuiet) return;
    await this.#settle();
    if (this.#executions !== executions) this.#fault('an Undo ran a cell', entry.id);
    if (redo || dice.below(2) === 0) return;
    this.log.push(['redo', entry.id]);
    await world.restore(agent.session, entry, { redo: true });
    await this.#settle();
    this.undone.exact++;
    if (texts() !== shown) this.#fault('Redo did not bring all back', [shown, texts()]);
  }

  /** Waits until nothing runs, and then holds the notebook against a run from the top. */
  async #settle() {
    await Promise.all(this.calls.filter(({ allowed, card }) => allowed || !card).map(({ result }) => result));
    while (this.runner.runs.length > 0) await this.runner.runs.at(-1).done;
    this.log.push(['settle']);
    for (const yes of this.calls.filter((call) => call.run && call.allowed && !call.isChecked))
      await this.#checkTold(yes);
    const [states, expected] = [this.#states(), await this.reference(this.world.notebook)];
    for (const [index, cell] of this.document.cells.entries()) {
      // A cleared cell shows nothing that could be wrong.
      if (states.get(cell.id) !== 'fresh' || cell.outputs.length === 0) continue;
      this.seen.fresh++;
      if (textOf(cell) !== expected[index]) this.#fault('fresh and wrong', [cell.id, textOf(cell), expected[index]]);
    }
  }

  /** Whatever came between, a named cell on a card has run, or the step says why not. */
  async #checkTold(yes) {
    yes.isChecked = true;
    const { status, note } = yes.step();
    const named = yes.allowed.plan.cells.filter(({ role }) => role === 'named');
    const isKept = named.every(({ cellId }) => yes.run.ran.some((ran) => ran.cellId === cellId));
    if (!['done', 'failed', 'stopped'].includes(status)) this.#fault('a step never ended', status);
    if (!isKept && status !== 'stopped' && !note) this.#fault('a broken promise was not reported', named);
  }
}
