import { formatMoney, type Money } from '../../money/amount';
import { divideHalfEven, formatDecimal, splitDecimal } from '../../money/decimal';
import { sha256 } from '../../store/ids';
import type { DetailsProblem, PaymentRequest } from '../ports';
import type { PawapayOptions, PawapayProduct } from './definition';

/** The body to post, or why pawaPay would refuse it. */
export type Instruction = { readonly body: object } | DetailsProblem;

const MAX_TEXT = 64;
const PURPOSES = [
  'FAMILY_SUPPORT',
  'MEDICAL_EXPENSES',
  'TUITION_FEES',
  'EDUCATION_SUPPORT',
  'GIFT_AND_OTHER_DONATIONS',
  'HOME_IMPROVEMENT',
  'DEBT_SETTLEMENT',
  'REAL_ESTATE',
  'TAXES',
  'SALARY',
  'SAVINGS',
  'PERSONAL_TRANSFER',
];
const ID_TYPES = ['NATIONAL_ID', 'PASSPORT', 'DRIVING_LICENSE', 'SOCIAL_SECURITY_ID', 'RESIDENCE_PERMIT'];
const SOURCES = ['SALARY', 'SAVINGS', 'LOTTERY', 'LOAN', 'BUSINESS_INCOME', 'GIFT'];

/** pawaPay wants a version 4 UUID. This has that form, and is the same on every attempt. */
export function paymentIdOf(key: string): string {
  return sha256(key).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5');
}

/** pawaPay refuses trailing zeros, and any decimals where a provider pays whole units. Never rounds. */
export function withoutTrailingZeros(decimal: string): string {
  return decimal.includes('.') ? decimal.replace(/\.?0*$/, '') : decimal;
}

export const amountOf = (money: Money): string => withoutTrailingZeros(formatMoney(money).amount);

/** pawaPay only reports the rate, and its reference shows two decimals. A rate below 1 needs more to mean anything. */
function reportedRate(rate: string): string {
  const { whole, fraction } = splitDecimal(rate);
  const decimals = Math.min(fraction.length, whole === '0' ? 6 : 2);
  const units = divideHalfEven(BigInt(whole + fraction), 10n ** BigInt(fraction.length - decimals));
  return withoutTrailingZeros(formatDecimal(units, decimals));
}

const digitsOf = (phone: string): string => phone.replace('+', '');
const clipped = (text: string): string => [...text].slice(0, MAX_TEXT).join('');
const codeOf = (text: string): string =>
  text
    .trim()
    .toUpperCase()
    .replace(/[\s-]+/g, '_');

function oneOf(codes: readonly string[], text = ''): string {
  return codes.includes(codeOf(text)) ? codeOf(text) : 'OTHER';
}

/** The last word is the last name. Both are required, so a name of one word is given as both. */
function splitName(name: string): { firstName: string; lastName: string } {
  const words = name.trim().split(/\s+/);
  const lastName = words.pop() ?? name;
  return { firstName: clipped(words.join(' ') || lastName), lastName: clipped(lastName) };
}

export function instructionFor(
  request: Omit<PaymentRequest, 'acceptedAt'>,
  product: PawapayProduct,
  options: PawapayOptions,
): Instruction {
  const { beneficiary, receive, transferId } = request;
  if (beneficiary.type !== 'mobile_money' || !beneficiary.phone)
    return { field: 'beneficiary.type', message: 'This corridor pays only mobile money.' };
  const provider = beneficiary.provider ?? options.providers[receive.currency];
  if (!provider) return { field: 'beneficiary.provider', message: "Name the beneficiary's provider." };

  const id = paymentIdOf(request.key);
  const recipient = {
    type: 'MMO',
    accountDetails: { phoneNumber: digitsOf(beneficiary.phone), provider: codeOf(provider) },
  };
  const common = {
    amount: amountOf(receive),
    currency: receive.currency,
    customerMessage: options.customerMessage,
  };
  if (product === 'payouts')
    return { body: { ...common, payoutId: id, recipient, clientReferenceId: transferId } };

  const { firstName, lastName, nationality, phone, address, identification } = request.sender;
  if (!firstName || !lastName || !nationality || !phone || !address || !identification) {
    const message =
      "This corridor needs the holder's firstName, lastName, nationality, phone, address and identification.";
    return { field: 'holder', message };
  }
  if (!ID_TYPES.includes(codeOf(identification.type))) {
    const message = `This corridor takes only these types of identification: ${ID_TYPES.join(', ')}.`;
    return { field: 'holder.identification.type', message };
  }
  // Names are cut to fit, but a number that is cut would be wrong.
  const numbers = {
    'identification.number': identification.number,
    'address.postalCode': address.postalCode,
  };
  for (const [field, text] of Object.entries(numbers)) {
    if (text.length > MAX_TEXT)
      return {
        field: `holder.${field}`,
        message: `This corridor takes at most ${MAX_TEXT} characters here.`,
      };
  }
  const transactionDetails = {
    transactionReference: transferId,
    originalAmount: amountOf(request.send),
    originalCurrency: request.send.currency,
    buyFxRate: reportedRate(request.rate),
    senderFees: amountOf(request.fee),
    purposeOfFunds: oneOf(PURPOSES, request.purpose),
    sourceOfFunds: oneOf(SOURCES, request.sourceOfFunds),
  };
  const senderDetails = {
    firstName: clipped(firstName),
    lastName: clipped(lastName),
    nationality,
    phoneNumber: digitsOf(phone),
    address: {
      addressLine: clipped(address.addressLine),
      postalCode: address.postalCode,
      city: clipped(address.city),
      country: address.country,
    },
    identification: { type: codeOf(identification.type), number: identification.number },
    dateOfBirth: request.sender.dateOfBirth,
  };
  return {
    body: {
      ...common,
      remittanceId: id,
      recipient: { ...recipient, recipientDetails: splitName(beneficiary.name) },
      sender: { transactionDetails, senderDetails },
    },
  };
}
