import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readBankFile } from '../../../lambdas/bank/formats/file';

// These files belong to others, so they are read from beside the checkout.
const FOLDER = join(__dirname, '../../../../shared/data/statements');
const read = (name: string) => readBankFile(readFileSync(join(FOLDER, name)));
const describeIfThere = existsSync(FOLDER) ? describe : describe.skip;

describeIfThere("banks' sample files (needs ../shared/data/statements)", () => {
  test.each([
    ['mt940/betterplace-sepa.sta', 26, 97, 26],
    ['mt940/rabobank-iban.sta', 2, 4, 2],
    ['mt940/asn.sta', 31, 8, 31],
    ['mt940/abnamro.sta', 2, 10, 0],
    ['mt940/ing.sta', 1, 7, 0],
    ['mt940/postfinance.sta', 2, 4, 1],
    ['camt/camt054-viafintech-v4.xml', 1, 5, 0],
    ['camt/camt054-genkgo-v2.xml', 1, 1, 0],
    ['camt/camt052-genkgo-v6.xml', 1, 0, 0],
  ])('%s has %i statements and %i lines, and %i add up', async (name, ...expected) => {
    const statements = await read(name);
    const lines = statements.flatMap((statement) => statement.lines);
    expect([statements.length, lines.length, statements.filter(({ addsUp }) => addsUp).length]).toEqual(
      expected,
    );
  });

  test('finds references, payers and returns across subfields and line breaks', async () => {
    const [first, second] = await read('mt940/betterplace-sepa.sta');
    expect(
      first!.lines.map(({ direction, returnReason }) => `${direction} ${returnReason}`).slice(3),
    ).toEqual(['credit undefined', 'credit AC06', 'debit unspecified', 'debit undefined']);
    expect(second!.lines).toMatchObject([
      { paymentRef: 'EndToEndIdTFNR2000400001', payerAccount: 'DE42100100100043921105' },
      { paymentRef: 'TFNr 01005 PayId CTSc-01 EBB' },
    ]);
  });
});
