// Turns a plan into cells for a second kernel: the plan's own, and between them ones that bind copies of live values.

import type { DependencyGraph } from '../dataflow/graph.ts';
import { type Definition, UNSET, type Write } from '../dataflow/history.ts';
import type { Stock } from '../dataflow/needs.ts';
import { type Plan, type PlanRequest, planRun } from '../dataflow/planner.ts';
import { isName, type Resource } from '../dataflow/resource.ts';
import { SaysoError } from '../errors.ts';
import { newCell } from '../notebook/cell.ts';
import type { ScriptCell } from '../trying/types.ts';
import { candidateOf } from './candidate.ts';
import type { HelperLine } from './helper.ts';
import type { Memory } from './memory.ts';
import type { Handle } from './observation.ts';
import { detailsOf } from './traits.ts';

export interface CopyRequest {
  readonly path: string;
  /** Each with its name if it is a value's, or its setting's. */
  readonly handles: readonly (readonly [Handle, 'name' | 'setting', string])[];
  /** All that the cells above have imported, which the copies may need. */
  readonly modules: readonly string[];
}

export interface Copied {
  readonly plan: Plan;
  readonly cells: readonly ScriptCell[];
  readonly restsOn: ReadonlySet<string>;
  readonly hasInputs: boolean;
}

interface Input {
  readonly definition: Definition;
  readonly handle: Handle;
}

/** What the kernel holds, less what a second one can't be given. */
function copyableIn(memory: Memory, refused: ReadonlySet<Handle>): Stock {
  const canBeCopied = (resource: Resource, { version, traits }: Write) =>
    version === UNSET ||
    (resource.kind !== 'module-state' &&
      resource.kind !== 'rows' &&
      !traits.includes('result') &&
      !traits.includes('underscore') &&
      !refused.has(memory.handleOf(resource, version) ?? -1));
  return {
    has: (resource, write) => canBeCopied(resource, write) && memory.has(resource, write),
    survives: (resource, write) => canBeCopied(resource, write) && memory.survives(resource, write),
  };
}

function inputsOf(graph: DependencyGraph, memory: Memory, { cells }: Plan): Input[] {
  const planned = new Set(cells.map(({ index }) => graph.get(index).cellId));
  const inputs = new Map<Definition, Input>();
  for (const { index } of cells) {
    const above = graph.above(index);
    for (let definition of [...graph.get(index).inputs, ...[...memory.settings].map((each) => above.get(each))]) {
      // A cell of the plan may turn out to leave it as it was.
      while (definition && planned.has(definition.cellId ?? '')) definition = definition.otherwise;
      const isCopied = definition && (isName(definition.resource) || definition.resource.kind === 'setting');
      const handle =
        definition && isCopied ? memory.handleOf(definition.resource, definition.write.version) : undefined;
      if (definition && handle !== undefined) inputs.set(definition, { definition, handle });
    }
  }
  return [...inputs.values()].sort((a, b) => graph.indexOf(a.definition.cellId) - graph.indexOf(b.definition.cellId));
}

/** See `take` in helper/trying.py. */
function bindingCell(inputs: readonly Input[]): ScriptCell[] {
  const lines = inputs.map(({ definition: { resource }, handle }) =>
    isName(resource) ? `${resource.name} = _sayso_take(${handle})` : `_sayso_take(${handle})`,
  );
  return lines.length === 0 ? [] : [{ cell: newCell('code', lines.join('\n')), role: 'inputs' }];
}

function scriptOf(graph: DependencyGraph, plan: Plan, inputs: readonly Input[]): ScriptCell[] {
  return plan.cells.flatMap(({ index, role }, at) => {
    const previous = plan.cells[at - 1]?.index ?? -1;
    const due = inputs.filter(
      ({ definition: { cellId } }) => graph.indexOf(cellId) > previous && graph.indexOf(cellId) < index,
    );
    return [...bindingCell(due), { cell: candidateOf(graph, index).cell, role: role === 'first' ? 'first' : 'tried' }];
  });
}

/** The libraries and the parts of them that cells have imported. */
export function modulesImported({ runs }: DependencyGraph): string[] {
  return [...new Set(runs.flatMap((run) => (run ? [...run.facts.modules, ...detailsOf(run.traits, 'library')] : [])))];
}

/** What turns out not to be copied is planned for anew, as if the kernel had lost it. */
export async function copyForTry(
  { graph, memory, helper }: { graph: DependencyGraph; memory: Memory; helper: HelperLine },
  request: PlanRequest,
  path: string,
  mayGoOn: (plan: Plan) => boolean,
): Promise<Copied> {
  // The second kernel has had none of the cells that prepare libraries.
  const setupFor: PlanRequest['setupFor'] = (order) => [
    ...request.setupFor(order),
    ...graph.runs.flatMap((run, index) => (run?.facts.traits.has('setup') && index < (order.at(-1) ?? 0) ? index : [])),
  ];
  for (const refused = new Set<Handle>(); ; ) {
    const plan = planRun(graph, copyableIn(memory, refused), { ...request, setupFor });
    if (!mayGoOn(plan)) return { plan, cells: [], restsOn: new Set(), hasInputs: false };
    const inputs = inputsOf(graph, memory, plan).filter(({ handle }) => !refused.has(handle));
    const handles = inputs.map(
      ({ handle, definition: { resource } }) => [handle, isName(resource) ? 'name' : 'setting', resource.name] as const,
    );
    const failed = helper.isOpen
      ? await helper.ask('copy_out', { path, handles, modules: modulesImported(graph) })
      : [];
    if (!failed)
      throw new SaysoError('KERNEL_UNAVAILABLE', "The notebook's kernel could not give copies of its values.");
    for (const handle of failed) refused.add(handle);
    if (failed.length > 0) continue;
    const writers = plan.cells.flatMap(({ index }) => [graph.get(index), ...graph.get(index).inputs]);
    const restsOn = new Set(writers.flatMap(({ cellId }) => cellId ?? []));
    return { plan, cells: scriptOf(graph, plan, inputs), restsOn, hasInputs: helper.isOpen };
  }
}
