import type { PartnerPort, PartnerProps } from '../partner';

/** A mistake in the props. Where it was thrown says nothing of where it was made, so it has no stack trace. */
export class PropsError extends Error {
  constructor(message: string) {
    super(message);
    this.stack = message;
  }
}

// A symbol, which survives `{ ...partner, timing }` and is no prop.
const REFUSAL = Symbol('refusal');

let isChecking = false;

/**
 * Builds a CDK app. If props are wrong it lists them all, those of the built-in partners too, and ends the process.
 * Without it, the first partner with a mistake stops the app before the rest is looked at.
 */
export function checkedApp(build: () => unknown): void {
  isChecking = true;
  try {
    build();
  } catch (error) {
    if (!(error instanceof PropsError)) throw error;
    console.error(error.message);
    process.exit(1);
  } finally {
    isChecking = false;
  }
}

/** A partner that stands in for one whose props are wrong, so that its corridors can still be checked. */
export function refusedPartner<Port extends PartnerPort>(port: Port, refusal?: string): PartnerProps<Port> {
  const wait = { deadlineSeconds: 1, firstPollSeconds: 1, maxPollSeconds: 1 };
  const partner = {
    port,
    module: __filename,
    timing: { wait, undoWait: wait, lagSeconds: 0 },
    [REFUSAL]: refusal,
  };
  return partner;
}

export function refusalOf(partner: PartnerProps): string | undefined {
  return (partner as { [REFUSAL]?: string })[REFUSAL];
}

export function partnerOrRefusal<Port extends PartnerPort>(
  port: Port,
  build: () => PartnerProps<Port>,
): PartnerProps<Port> {
  try {
    return build();
  } catch (error) {
    if (isChecking && error instanceof PropsError) return refusedPartner(port, error.message);
    throw error;
  }
}
