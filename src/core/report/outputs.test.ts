import { expect, test } from 'vitest';
import { compareOutputs } from './outputs.ts';

const table = (id, rows) => [
  {
    output_type: 'display_data',
    metadata: {},
    data: { 'text/html': `<table id="itables_${id}_fallback">${rows}</table>` },
  },
];

test('a widget is the same under another id, also where Jupyter has saved its keys in another order', () => {
  const widget = (view) => [
    { output_type: 'display_data', data: { 'application/vnd.jupyter.widget-view+json': view } },
  ];
  const saved = widget({ model_id: 'a'.repeat(32), version_major: 2 });
  expect(compareOutputs(saved, widget({ version_major: 2, model_id: 'b'.repeat(32) }))?.change).toBe('same');
});

test('a table of itables is the same under another id, but not with other rows', () => {
  const [one, other] = ['49b58306_4e41_4981_a8d0_c79acbbc9e40', '0c1d2e3f_aaaa_4bbb_8ccc_0123456789ab'];
  expect(compareOutputs(table(one, 1), table(other, 1))?.change).toBe('same');
  expect(compareOutputs(table(one, 1), table(other, 2))?.change).not.toBe('same');
});
