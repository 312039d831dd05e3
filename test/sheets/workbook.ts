import writeExcelFile from 'write-excel-file/node';

/** A workbook from a writer that shares no code with the reader. A cell is a value, or a value with its format. */
export function workbook(sheets: Record<string, unknown[][]>): Promise<Buffer> {
  const all = Object.entries(sheets).map(([sheet, data]) => ({ sheet, data }));
  return writeExcelFile(all as never).toBuffer();
}
