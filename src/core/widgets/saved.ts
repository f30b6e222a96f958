// Widgets in a notebook's metadata, as Jupyter, nbconvert and Colab have them.

import {
  isDeeperThan,
  isJsonObject,
  type Json,
  type JsonObject,
  keysOf,
  listOrEmpty,
  mapValues,
  objectOrEmpty,
  weightOf,
} from '../json.ts';
import { MEGABYTE, NESTING } from '../limits.ts';
import {
  MODEL_NAME,
  modelShownBy,
  reach,
  WIDGET_VIEW,
  type WidgetBuffer,
  type WidgetModels,
  type WidgetState,
  withLinks,
} from './state.ts';

const WIDGET_STATE = 'application/vnd.jupyter.widget-state+json';

const known = new WeakMap<JsonObject, WidgetModels>();

export function savedWidgets(metadata: JsonObject): WidgetModels {
  const widgets = known.get(metadata) ?? readWidgets(metadata);
  known.set(metadata, widgets);
  return widgets;
}

function readWidgets(metadata: JsonObject): WidgetModels {
  const saved = objectOrEmpty(objectOrEmpty(metadata.widgets)[WIDGET_STATE]);
  // Colab leaves out the level that holds the version.
  const models = mapValues(isJsonObject(saved.state) ? saved.state : saved, toModel);
  return withLinks(new Map(Object.entries(models)));
}

function toModel(value: Json): WidgetState {
  const { model_name, model_module, model_module_version, state, buffers } = objectOrEmpty(value);
  const names = { _model_name: model_name, _model_module: model_module, _model_module_version: model_module_version };
  return {
    state: { ...names, ...objectOrEmpty(state) },
    buffers: listOrEmpty(buffers)
      .map(objectOrEmpty)
      .filter(({ encoding }) => encoding === 'base64')
      .map(({ path, data }) => ({ path: listOrEmpty(path) as WidgetBuffer['path'], data: String(data) })),
  };
}

/** One widget may keep this much, in characters: of its controls, pictures and scripts, and of its Output widgets. */
const MOST_KEPT = { state: 2 * MEGABYTE, outputs: 16 * MEGABYTE };
/** What the person has entered that is not for a file. */
const PRIVATE: Record<string, readonly string[]> = {
  PasswordModel: ['value'],
  FileUploadModel: ['value', 'data', 'metadata', '_counter', 'error'],
};
/** What changes with no change to the widget. */
const PASSING = ['_view_count', 'msg_id', 'playing', '_playing'];
/** Jupyter's own controls know these of themselves. */
const IMPLIED = ['_model_name', '_model_module', '_model_module_version', '_view_module', '_view_module_version'];

/** A model that a cell's output shows. */
export interface ShownWidget {
  readonly cellId: string;
  readonly modelId: string;
}

/**
 * The metadata with the state of these widgets, and of no other. A part for which `isNew` is true has a random id, which
 * the next run would change. So it is named by its cell and its place.
 */
export function withWidgets(
  metadata: JsonObject,
  widgets: WidgetModels,
  shown: readonly ShownWidget[],
  isNew: (modelId: string) => boolean,
): JsonObject {
  const kept = new Map<string, { cellId: string; model: WidgetState }>();
  for (const { cellId, modelId } of shown) {
    const parts = reach(widgets, [modelId], new Set()).map((id) => [id, worthKeeping(widgets.models.get(id))] as const);
    // What another program has saved stays, however large.
    if (isNew(modelId) && !fits(parts.map(([, model]) => model))) continue;
    for (const [id, model] of parts) if (!kept.has(id)) kept.set(id, { cellId, model });
  }

  const roots = new Set(shown.map(({ modelId }) => modelId));
  const keepsId = (id: string): boolean => roots.has(id) || !isNew(id);
  const [names, counts] = [new Map<string, string>(), new Map<string, number>()];
  for (const [id, { cellId }] of kept) {
    while (!keepsId(id) && !names.has(id)) {
      counts.set(cellId, (counts.get(cellId) ?? 0) + 1);
      const name = `${cellId}-${counts.get(cellId)}`;
      if (!kept.has(name)) names.set(id, name);
    }
  }
  const state = Object.fromEntries([...kept].map(([id, { model }]) => [names.get(id) ?? id, toSaved(model, names)]));

  const { [WIDGET_STATE]: _, ...others } = objectOrEmpty(metadata.widgets);
  const all = kept.size > 0 ? { ...others, [WIDGET_STATE]: { state, version_major: 2, version_minor: 0 } } : others;
  return { ...metadata, widgets: keysOf(all).length > 0 ? all : undefined };
}

function worthKeeping({ state, buffers }: WidgetState = { state: {}, buffers: [] }): WidgetState {
  const name = `${state._model_name}`;
  const left = [...PASSING, ...(Object.hasOwn(PRIVATE, name) ? (PRIVATE[name] ?? []) : [])];
  // A layout has forty attributes, and nearly all are unset.
  const isUnset = (value: Json | undefined) => value === null && /^(?:Layout|\w*Style)Model$/.test(name);
  const entries = Object.entries(state).filter(([key, value]) => !left.includes(key) && !isUnset(value));
  return { state: Object.fromEntries(entries), buffers: buffers.filter(({ path }) => !left.includes(`${path[0]}`)) };
}

function fits(models: readonly WidgetState[]): boolean {
  // The levels above a model in the file count too, and with more it could not be opened again.
  if (isDeeperThan(NESTING - 10, models)) return false;
  const outputs = weightOf(models.map(({ state }) => state.outputs));
  return outputs <= MOST_KEPT.outputs && weightOf(models) - outputs <= MOST_KEPT.state;
}

function toSaved({ state, buffers }: WidgetState, names: ReadonlyMap<string, string>): JsonObject {
  const isOwn = `${state._model_module}`.startsWith('@jupyter-widgets/');
  const keys = keysOf(state).filter((key) => !(isOwn && IMPLIED.includes(key)));
  return {
    buffers: buffers.length > 0 ? buffers.map(({ path, data }) => ({ data, encoding: 'base64', path })) : undefined,
    model_module: state._model_module,
    model_module_version: state._model_module_version,
    model_name: state._model_name,
    state: Object.fromEntries(keys.sort().map((key) => [key, renamed(state[key] ?? null, names)])),
  };
}

function renamed(value: Json, names: ReadonlyMap<string, string>): Json {
  if (typeof value === 'string') return value.replace(MODEL_NAME, (_, prefix, id) => prefix + (names.get(id) ?? id));
  if (Array.isArray(value)) return value.map((item) => renamed(item, names));
  if (!isJsonObject(value)) return value;
  const members = mapValues(value, (member) => renamed(member, names));
  const name = names.get(modelShownBy(value) ?? '');
  return name ? { ...members, [WIDGET_VIEW]: { ...objectOrEmpty(value[WIDGET_VIEW]), model_id: name } } : members;
}
