// The state of Jupyter widgets, in the shape that notebooks save it in.

import { isJsonObject, type Json, type JsonObject } from '../json.ts';

export const WIDGET_VIEW = 'application/vnd.jupyter.widget-view+json';
/** How one model's state names another. */
export const MODEL_NAME = /^(IPY_MODEL_|anywidget:)(.+)/;

/** Binary data, as base64, and the place in the state that it was taken from. */
export type WidgetBuffer = { readonly path: (string | number)[]; readonly data: string };

/** All of a model's attributes, or those that changed. */
export type WidgetState = { readonly state: JsonObject; readonly buffers: readonly WidgetBuffer[] };

export type WidgetMessage =
  | ({ readonly method: 'update'; readonly modelId: string } & WidgetState)
  | {
      readonly method: 'custom';
      readonly modelId: string;
      readonly content: Json;
      readonly buffers: readonly string[];
    };

export type WidgetEvent =
  | WidgetMessage
  | ({ readonly method: 'open'; readonly modelId: string } & WidgetState)
  /** The kernel has taken the update that some view sent as `messageId`. */
  | ({ readonly method: 'echo'; readonly modelId: string; readonly messageId: string } & WidgetState)
  | { readonly method: 'close'; readonly modelId: string };

export function withChange(before: WidgetState, change: WidgetState): WidgetState {
  const kept = before.buffers.filter(({ path: [key = ''] }) => !Object.hasOwn(change.state, key));
  const replaced = new Set(change.buffers.map(({ path }) => path[0]));
  return {
    state: { ...before.state, ...change.state },
    buffers: [...kept.filter(({ path }) => !replaced.has(path[0])), ...change.buffers],
  };
}

/** The models that a value names: as children, layouts and the like, or as outputs of an Output widget. */
export function modelsIn(value: Json | undefined, found: string[] = []): string[] {
  if (typeof value === 'string') {
    const modelId = MODEL_NAME.exec(value)?.[2];
    if (modelId) found.push(modelId);
  } else if (Array.isArray(value)) {
    for (const item of value) modelsIn(item, found);
  } else if (isJsonObject(value)) {
    const shown = modelShownBy(value);
    if (shown) found.push(shown);
    for (const item of Object.values(value)) modelsIn(item, found);
  }
  return found;
}

export function modelShownBy(bundle: JsonObject): string | undefined {
  const view = bundle[WIDGET_VIEW];
  return isJsonObject(view) && typeof view.model_id === 'string' ? view.model_id : undefined;
}

/** The text that comes with tqdm's widget is from before the first step, and would say that the work never began. */
export function isUnstartedBar(plain: string): boolean {
  return /\[00:00(?:<\?)?, \?/.test(plain);
}

/** Nothing names a `jslink`: it names the two models that it joins. */
export function isLink({ state }: WidgetState): boolean {
  return state._model_name === 'LinkModel' || state._model_name === 'DirectionalLinkModel';
}

export interface WidgetModels {
  readonly models: ReadonlyMap<string, WidgetState>;
  readonly links: ReadonlySet<string>;
}

export function withLinks(models: WidgetModels['models']): WidgetModels {
  return { models, links: new Set([...models].filter(([, model]) => isLink(model)).map(([modelId]) => modelId)) };
}

/** Adds to `known` all the models that showing `modelIds` takes, and returns those that it added. */
export function reach({ models, links }: WidgetModels, modelIds: readonly string[], known: Set<string>): string[] {
  const added: string[] = [];
  const isNew = (modelId: string) => !known.has(modelId) && models.has(modelId);
  const namedBy = (modelId: string) => modelsIn(models.get(modelId)?.state);
  let next = modelIds;
  do {
    const fresh = [...new Set(next)].filter(isNew);
    for (const modelId of fresh) {
      known.add(modelId);
      added.push(modelId);
    }
    const joining = [...links].filter((link) => isNew(link) && namedBy(link).some((end) => known.has(end)));
    next = [...fresh.flatMap(namedBy), ...joining];
  } while (next.length > 0);
  return added;
}

export function openEvents({ models }: Pick<WidgetModels, 'models'>, modelIds: Iterable<string>): WidgetEvent[] {
  return [...modelIds].flatMap((modelId) => {
    const model = models.get(modelId);
    return model ? [{ method: 'open', modelId, ...model }] : [];
  });
}

export function applyEvent(models: Map<string, WidgetState>, event: WidgetEvent): void {
  const { modelId } = event;
  if (event.method === 'close') models.delete(modelId);
  else if ('state' in event) models.set(modelId, withChange(models.get(modelId) ?? { state: {}, buffers: [] }, event));
}
