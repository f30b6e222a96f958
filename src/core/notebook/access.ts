import { isJsonObject, type JsonObject } from '../json.ts';
import type { Cell } from './cell.ts';

/** What agents may do with a cell or a notebook. */
export type Access = 'write' | 'read' | 'none';

function readAccess(metadata: JsonObject, field: string): Access {
  const levels = metadata.jupyterlite_webmcp;
  if (levels === undefined) return 'write';
  if (!isJsonObject(levels)) return 'none';
  const level = levels[field];
  if (level === undefined) return 'write';
  return level === 'write' || level === 'read' ? level : 'none';
}

export function cellAccess(cell: Cell): Access {
  return readAccess(cell.metadata, 'access');
}

export function notebookAccess(notebookMetadata: JsonObject): Access {
  return readAccess(notebookMetadata, 'notebookAccess');
}
