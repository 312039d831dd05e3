import { complete } from './complete/definition';
import { payout } from './payout/definition';
import { reserve } from './reserve/definition';
import { screen } from './screen/definition';
import { settle } from './settle/definition';
import { swap } from './swap/definition';

/** A transfer's steps, in order. docs/sagas.md says how to add one, and how to retire one. */
export const TRANSFER_STEPS = [screen, reserve, swap, settle, payout, complete] as const;
