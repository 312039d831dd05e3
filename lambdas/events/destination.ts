import { Resolver } from 'node:dns/promises';
import ipaddr from 'ipaddr.js';

/** The addresses of a host name. */
type Resolve = (hostname: string, signal: AbortSignal) => Promise<string[]>;

export interface DestinationRules {
  /** Allows HTTP or HTTPS to this machine, for a receiver beside the emulator. */
  readonly allowLoopback: boolean;
  /** @default DNS */
  readonly resolve?: Resolve;
}

/** The message says what is wrong with the URL, and never quotes an address that it resolved to. */
export class DestinationRefused extends Error {
  override readonly name = 'DestinationRefused';
  readonly code = 'address_refused';
}

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');

/** All that can be checked without DNS. */
export function checkedUrl(text: string, { allowLoopback }: DestinationRules): URL {
  if (!URL.canParse(text)) throw new DestinationRefused('It must be a whole URL, starting with https://.');
  const url = new URL(text);
  const address = fixedAddress(url);
  const isAllowedLoopback = allowLoopback && address !== undefined && isLoopback(address);
  if (url.protocol !== 'https:' && !(url.protocol === 'http:' && isAllowedLoopback))
    throw new DestinationRefused('It must start with https://.');
  if (url.username || url.password)
    throw new DestinationRefused('It must hold no user name or password. Verify the signature instead.');
  if (address !== undefined && !isAllowedLoopback && !isPublic(address))
    throw new DestinationRefused('It must name a public address.');
  return url;
}

/** The only addresses to which the URL may be sent. Asking DNS again could give others. */
export async function checkedAddresses(
  url: URL,
  rules: DestinationRules,
  signal: AbortSignal,
): Promise<string[]> {
  const { allowLoopback, resolve = resolveByDns } = rules;
  const fixed = fixedAddress(checkedUrl(url.href, rules));
  const addresses = fixed ? [fixed] : await resolve(url.hostname, signal);
  const isAllowed = (address: string): boolean => isPublic(address) || (allowLoopback && isLoopback(address));
  if (addresses.length === 0 || !addresses.every(isAllowed))
    throw new DestinationRefused('Its host must resolve to public addresses only.');
  return addresses;
}

/** The URL parser has already rewritten such forms as 2130706433 and 0x7f.1. */
function fixedAddress({ hostname }: URL): string | undefined {
  if (/(^|\.)localhost\.?$/.test(hostname)) return '127.0.0.1';
  const literal = hostname.replace(/^\[|\]$/g, '');
  return ipaddr.isValid(literal) ? literal : undefined;
}

function isPublic(text: string): boolean {
  const address = ipaddr.process(text);
  return address.range() === 'unicast' && (address.kind() === 'ipv4' || address.match(GLOBAL_IPV6));
}

function isLoopback(text: string): boolean {
  return ipaddr.process(text).range() === 'loopback';
}

// Not dns.lookup: it cannot be cancelled, and four silent name servers would take all its threads.
// Only IPv4, since a Lambda outside a VPC has no IPv6 route.
function resolveByDns(hostname: string, signal: AbortSignal): Promise<string[]> {
  const resolver = new Resolver();
  signal.addEventListener('abort', () => resolver.cancel(), { once: true });
  return resolver.resolve4(hostname);
}
