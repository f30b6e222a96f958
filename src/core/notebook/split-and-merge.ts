// Text that moves from one cell to another takes its restrictions and its images along.

import { fieldOf, type Json, keysOf, sameJson } from '../json.ts';
import { cellAccess, protectedAs } from './access.ts';
import { type Cell, runsOnlyByHand, withRunOnlyByHand } from './cell.ts';

const spellings = (name: string): string[] => [`attachment:${name}`, `attachment:${encodeURI(name)}`];

/**
 * `cell`, whose text came from `origins` by a merge or a split, with every restriction that the person put on any of
 * them. It is the same object if it has them all already.
 */
export function restrictedAs(cell: Cell, origins: readonly Cell[]): Cell {
  const guarded = protectedAs(cell, origins.map(cellAccess));
  if (runsOnlyByHand(guarded) || !origins.some(runsOnlyByHand)) return guarded;
  return { ...guarded, metadata: withRunOnlyByHand(guarded.metadata, true) };
}

export function splitPart(part: Cell, whole: Cell): Cell {
  const used = Object.entries(whole.attachments ?? {}).filter(([name]) =>
    spellings(name).some((link) => part.source.includes(link)),
  );
  return {
    ...restrictedAs(part, [whole]),
    ...(used.length > 0 && { attachments: Object.fromEntries(used) }),
  };
}

/** What changes in `kept` when it takes in all of `cells`. */
export function mergedCell(kept: Cell, cells: readonly Cell[]): Partial<Cell> {
  let attachments = kept.attachments ?? {};
  const sources = cells.map(({ source, attachments: own = {} }) => {
    for (const name of keysOf(own)) {
      // JupyterLab calls every pasted image "image.png".
      const clashes = (as: string): boolean => !sameJson(fieldOf(attachments, as) ?? own[name], own[name]);
      let free = name;
      for (let count = 2; clashes(free); count++) free = `${count}-${name}`;
      attachments = { ...attachments, [free]: own[name] as Json };
      if (free === name) continue;
      for (const link of new Set(spellings(name))) source = source.replaceAll(link, () => spellings(free)[1] as string);
    }
    return source;
  });
  return {
    source: sources.join('\n\n'),
    metadata: restrictedAs(kept, cells).metadata,
    ...(keysOf(attachments).length > 0 && { attachments }),
  };
}
