const NAMES = {
  report: ['camt.052', 'BkToCstmrAcctRpt', 'Rpt'],
  notification: ['camt.054', 'BkToCstmrDbtCdtNtfctn', 'Ntfctn'],
};

/** The same entries as an intraday report, or as a notification, which has no balances. */
export function asKind(kind: keyof typeof NAMES, statement: string) {
  const [version, message, part] = NAMES[kind];
  const renamed = statement
    .replace('camt.053', version!)
    .replaceAll('BkToCstmrStmt', message!)
    .replace(/<(\/?)Stmt>/g, `<$1${part}>`);
  return kind === 'report' ? renamed : renamed.replace(/<Bal>.*?<\/Bal>/g, '');
}
