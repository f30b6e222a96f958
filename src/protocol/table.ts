// One page of a table, whether the kernel or the page cut it out.

export const PAGE_ROWS = 100;
export const PAGE_COLUMNS = 50;

export type { TableColumn, TablePage } from '../core/python/table-page.ts';
