import { expect } from 'vitest';
import { cellOf, openPage } from '../support/browser.ts';
import { notebookText, savedCells } from '../support/folder.ts';
import { startSayso } from '../support/sayso.ts';

export const markdown = (source, fields = {}) => ({ cell_type: 'markdown', source, ...fields });

/** Starts Sayso on one notebook of these cells, and opens it in the browser. */
export async function openNotebook(cells, { name = 'n.ipynb', files, metadata, height = 900, ...options } = {}) {
  const sayso = await startSayso({
    files: { [name]: notebookText(cells, metadata), ...files },
    open: name,
    ...options,
  });
  const page = await openPage(sayso.url, { viewport: { width: 1440, height } });
  const cell = (id) => cellOf(page, id);
  await cell(Object.keys(cells)[0]).waitFor();
  const saved = () => savedCells(sayso.folder, name);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key.replace('Mod', 'ControlOrMeta'));
  };
  /** Clicks into a cell's editor, and goes to its end. */
  const edit = async (id) => {
    const editor = cell(id).getByRole('textbox').first();
    // The list may still be scrolling, and move the cell from under the click.
    await expect
      .poll(() => editor.click().then(() => editor.evaluate((it) => it === document.activeElement)))
      .toBe(true);
    await press('Mod+End');
  };
  return {
    sayso,
    page,
    cell,
    saved,
    press,
    edit,
    button: (name) => page.getByRole('button', { name, exact: true }),
    /** Selects a code cell in command mode. */
    select: (id) => edit(id).then(() => press('Escape')),
    retype: async (id, source) => {
      await edit(id);
      await press('Mod+a');
      await page.keyboard.insertText(source);
    },
    expectSaved: (sources) => expect.poll(() => saved().map(({ source }) => source)).toEqual(sources),
    expectState: (id, state) => expect.poll(() => cell(id).getAttribute('data-state')).toBe(state),
    expectActive: (id) =>
      expect.poll(() => page.locator('[data-cell-id][aria-current]').getAttribute('data-cell-id')).toBe(id),
  };
}

/** Whether any of it is inside the notebook's viewport. */
export function inView(locator) {
  return locator.evaluate((element) => {
    const [box, view] = [element, element.closest('.nb-list')].map((each) => each.getBoundingClientRect());
    return box.bottom > view.top && box.top < view.bottom;
  });
}

/** As a person would: without the wheel, the list would hold on to a place that it has only just scrolled to. */
export const scrollTo = (page, top) =>
  page.locator('.nb-list').evaluate((list, to) => {
    list.dispatchEvent(new WheelEvent('wheel'));
    list.scrollTo(0, to);
  }, top);

export const manyCells = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, i) => [`c${i}`, `v${i} = ${i}`]));
