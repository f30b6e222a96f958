// Runs all cells of each notebook in a folder, and compares every output with nbclient's. It works on a copy of the folder.

import type { Output } from '../src/core/notebook/output.ts';
import { writeStream } from '../src/core/running/stream.ts';
import { hashSource } from '../src/core/text.ts';
import { checkCommand, openCollection } from './collection.ts';
import { freshRun, judge, type Place, steady } from './reactivity/reference.ts';
import { openSayso } from './reactivity/subjects.ts';

/** All but tracebacks. Each stream counts as one text, since where a kernel cuts it is a matter of timing. */
function everythingIn(outputs: readonly Output[]): string {
  const printed = ['stdout', 'stderr'].map((name) => {
    const parts = outputs.flatMap((output) =>
      output.output_type === 'stream' && output.name === name ? output.text : [],
    );
    return writeStream({ text: '', back: 0 }, parts.join('')).text;
  });
  const others = outputs.flatMap((output): unknown => {
    if (output.output_type === 'stream') return [];
    if (output.output_type === 'error') return `!${output.ename}: ${output.evalue}`;
    const { 'image/png': picture, ...data } = output.data;
    return { ...output, data, picture: picture && hashSource(String(picture).trim()) };
  });
  const inOrder = (_: string, value: unknown) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value as object).sort()) : value;
  // A warning names the kernel's process.
  return steady(JSON.stringify([...printed, ...others], inOrder)).replace(/ipykernel_\d+/g, '…');
}

/** Says whether the notebook came out the same. */
async function compare(name: string, sources: readonly string[], place: Place): Promise<boolean> {
  if (!(await freshRun({ sources }, place))) {
    console.error(`${name}: nbclient did not get through it`);
    return false;
  }
  const sayso = await openSayso(sources, place.folder, place.show);
  const cells = sayso.cells();
  await sayso.close();
  const { compared, leftOut, wrong } = await judge(
    { sources },
    cells.map(({ shown }) => shown),
    place,
  );
  const behind = cells.filter(({ state }) => state !== 'fresh' && state !== 'error').length;
  const remarks = `${leftOut} left out as they vary between runs, ${behind} not up to date`;
  console.log(`${name}: ${wrong.length} of ${compared} cells differ (${remarks})`);
  for (const { cell, shown, expected } of wrong) {
    console.error(
      `  Code cell ${cell + 1}\n    Sayso:    ${shown.slice(0, 600)}\n    nbclient: ${expected.slice(0, 600)}`,
    );
  }
  return wrong.length + behind === 0;
}

const { notebooks, place } = openCollection(checkCommand('outputs', 300).parse(), everythingIn);
for (const { name, sources } of notebooks) if (!(await compare(name, sources, place))) process.exitCode = 1;
