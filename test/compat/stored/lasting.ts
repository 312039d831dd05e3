/** Leaves out what may change: sentences for people, and lists of what is on offer, which may grow. */
export function lasting(value, key = '') {
  // An average up to the moment of the request.
  if (key === 'spentPerDay') return { ...value, amount: expect.any(String) };
  if (key === 'message') return value && expect.any(String);
  if (['actions', 'scopes', 'rates'].includes(key))
    return expect.arrayContaining(
      value.map((each) => (key === 'rates' ? expect.objectContaining(each) : each)),
    );
  // What to do about a bank's entry changed with the means of doing it.
  if (key === '' && value?.details?.direction && value.advice) {
    const { advice, effects, ...facts } = value;
    return lasting(facts);
  }
  if (Array.isArray(value)) return value.map((each) => lasting(each));
  if (value === null || typeof value !== 'object') return value;
  return Object.fromEntries(Object.entries(value).map(([name, each]) => [name, lasting(each, name)]));
}
