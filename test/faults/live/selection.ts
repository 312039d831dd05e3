import type { CallPoint, FaultEnumerator, SingleFault } from 'counterpost/testing';
import type { TransferTerms } from '../../../lambdas/transfer/terms';
import type { LiveWorld } from './world';

export type LiveEnumerator = FaultEnumerator<TransferTerms, LiveWorld>;

// The sandbox's scenarios already put every fault on the saga's own machinery, and on the steps that have no partner.
const PARTNERLESS = /^(start|sweeper|wake-ups|(step:|undo:|Undo)?(reserve|swap|complete)|End)/i;
const EFFECTS = /sendRawTransaction|initiate|cancel|Multipart|UploadPart|PutObject/;
// On a request that changes nothing, these are the same as `fails_before` or as no fault.
const NEEDS_EFFECT = ['reply_lost', 'lost_then_down', 'duplicated'];
// A long wait makes the same calls over and over.
const REPEATS = { first: 3, last: 2 };

/** Each fault at each call of the steps that use adapters, of callbacks, of the inbox and of the watch. */
export async function liveSingleFaults(faults: LiveEnumerator, scenarios: readonly string[]) {
  const chosen: SingleFault[] = [];
  for (const scenario of scenarios) {
    const calls = await faults.discover(scenario);
    const isDistinct = (at: CallPoint) => {
      const alike = calls.filter(({ caller, target }) => caller === at.caller && target === at.target);
      return alike.indexOf(at) < REPEATS.first || alike.indexOf(at) >= alike.length - REPEATS.last;
    };
    for (const single of await faults.singleFaults({ scenarios: [scenario] })) {
      const { at, injections } = single;
      const isIdle =
        at.service === 'partner' && !EFFECTS.test(at.target) && NEEDS_EFFECT.includes(injections[0]!.kind);
      if (!PARTNERLESS.test(at.caller) && !isIdle && isDistinct(at)) chosen.push(single);
    }
  }
  return chosen;
}
