// The steps of the package's one function, which has no place between them.

declare module '@prebuilt/read-excel-file/modules/export/unpackXlsxFileNode.js' {
  export default function unpack(path: string): Promise<Record<string, Uint8Array>>;
}

declare module '@prebuilt/read-excel-file/modules/xml/parseXml.js' {
  const parseXml: unknown;
  export default parseXml;
}

declare module '@prebuilt/read-excel-file/modules/xlsx/parseSpreadsheetContents.js' {
  export default function parseContents(
    createWorker: undefined,
    parseXml: unknown,
    parts: Record<string, Uint8Array>,
    options: { parseNumber(text: string): string; trim: boolean },
  ): Promise<{ sheet: string; data: unknown[][] }[]>;
}
