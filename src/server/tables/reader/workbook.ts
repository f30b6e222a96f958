// The library takes an error, and a formula with no result, for an empty cell. So those are first made `VOID` texts.

import unpack from '@prebuilt/read-excel-file/modules/export/unpackXlsxFileNode.js';
import parseContents from '@prebuilt/read-excel-file/modules/xlsx/parseSpreadsheetContents.js';
import parseXml from '@prebuilt/read-excel-file/modules/xml/parseXml.js';

/** A cell that is an error, or that starts with a formula: any prefix of its tags, its attributes, and what is in it. */
const CELL = /<(\w+:|)c\s(?=[^>]*\bt="e"|[^>]*>\s*<\1f[\s/>])([^>]*)(?<!\/)>(.*?)<\/\1c>/gs;
/** `VOID` in a sheet's XML. */
const VOID = '_x0000_';

export async function readWorkbook(path: string): ReturnType<typeof parseContents> {
  const parts = await unpack(path);
  const textOf = (name: string): string => new TextDecoder().decode(parts[name]);
  const isUncalculated = /\bfullCalcOnLoad="(?:1|true)"/.test(textOf('xl/workbook.xml'));
  for (const name of Object.keys(parts).filter((each) => /sheet/i.test(each)))
    parts[name] = Buffer.from(withVoids(textOf(name), isUncalculated));
  // A file has 17 digits of each float, where 0.1 reads 0.10000000000000001.
  const parseNumber = (text: string) => (/^-?\d+$/.test(text) ? text : String(Number(text)));
  return parseContents(undefined, parseXml, parts, { parseNumber, trim: false });
}

/** XlsxWriter saves 0 for every result, and asks for the workbook to be calculated when it is opened. */
function withVoids(xml: string, isUncalculated: boolean): string {
  return xml.replace(CELL, (cell, prefix: string, attributes: string, content: string) => {
    const [formula, result] = ['f', 'v'].map(
      (tag) => new RegExp(`<${prefix}${tag}\\b[^>]*>([^<]+)</`).exec(content)?.[1],
    );
    const type = /\bt="(\w+)"/.exec(attributes)?.[1];
    const isEmptyText = type === 'str' && content.includes(`<${prefix}v`);
    const hasResult = result ? !(isUncalculated && result === '0') : isEmptyText || type === 'inlineStr';
    if (hasResult && type !== 'e') return cell;
    // The cells that share a formula have none of their own.
    const word = hasResult ? result : `=${formula ?? '…'}`;
    const others = attributes.replace(/\bt="\w+"/, '');
    return `<${prefix}c ${others} t="str"><${prefix}v>${VOID}${word}</${prefix}v></${prefix}c>`;
  });
}
