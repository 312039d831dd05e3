import { unreadable, type UnreadableFile } from './grid';

const ZIP = 'PK\x03\x04';
const COMPOUND_FILE = '\xd0\xcf\x11\xe0';

/** Tells a workbook from text by its first bytes, and refuses other formats by their names. */
export function formatOf(bytes: Buffer): 'zip' | 'text' {
  const start = bytes.toString('latin1', 0, 200);
  if (start.startsWith(ZIP)) return 'zip';
  if (start.startsWith(COMPOUND_FILE))
    throw bytes.includes('EncryptedPackage', 0, 'utf16le')
      ? hasPassword()
      : otherFormat('an old .xls workbook');
  if (start.startsWith('%PDF-')) throw otherFormat('a PDF document');
  if (/^(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html|table|meta|head)/i.test(start))
    throw otherFormat('HTML or XML, whatever its name');
  return 'text';
}

/** For a zip archive that holds no .xlsx workbook. `names` are those of its parts, in lower case. */
export function otherArchive(names: readonly string[]): UnreadableFile {
  if (names.includes('content.xml')) return otherFormat('an OpenDocument file (.ods)');
  if (names.some((name) => /\.iwa$|(^|\/)index\.zip$/.test(name)))
    return otherFormat('an Apple Numbers file');
  if (names.includes('xl/workbook.bin')) return otherFormat('a binary .xlsb workbook');
  if (names.includes('word/document.xml')) return otherFormat('a Word document');
  return unreadable('The file is a zip archive, not a workbook. Unpack it, and name the .xlsx or CSV file.');
}

export function hasPassword(): UnreadableFile {
  return unreadable('The file is encrypted with a password. Save it as .xlsx, with none.');
}

function otherFormat(name: string): UnreadableFile {
  return unreadable(`The file is ${name}. In the spreadsheet, save it as .xlsx or "CSV UTF-8".`);
}
