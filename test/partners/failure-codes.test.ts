import { NOT_SEPA_CODES } from '../../lambdas/partners/iso20022/sepa-rules';
import { FAILURE_CODES as PAWAPAY_CODES } from '../../lambdas/partners/pawapay/replies';
import { FAILURE_CODES as SEPA_CODES } from '../../lambdas/partners/sepa/bank-status';
import { FAILURES } from '../../lambdas/transfer/failures';

test('each failure code of SEPA and pawaPay has a sentence of its own for the sender', () => {
  const codes = [...PAWAPAY_CODES.values(), ...SEPA_CODES.values(), ...NOT_SEPA_CODES];
  expect(Object.keys(FAILURES)).toEqual(expect.arrayContaining(codes));
});
