import { serviceError } from './dynamo';
import type { Random } from './random';
import { type CallPoint, appliesTo, type FaultKind, type Injection, isFault, type Service } from './schedule';
import { type Actor, type Scheduler, START } from './scheduler';

export interface Call<Result> {
  readonly service: Service;
  readonly target: string;
  readonly effect: () => Promise<Result>;
  /** How long after its caller's timeout it may still land. @default Infinity */
  readonly lagSeconds?: number;
  /** The error with which its service refuses it. */
  readonly serviceRefusal?: (why: 'conflict' | 'throttled') => Error;
}

/** Starts an intervention, and calls `done` once it has acted or has to wait. */
export type Intervene = (name: string, done: () => void) => void;

interface Outage {
  /** Absent if every call fails. */
  readonly target?: string;
  readonly error: () => Error;
  callsLeft: number;
}

// One more than the store tries by itself, so that the state machine's retrier has to take over.
const THROTTLED_WRITES = 11;
const SLOW_SECONDS = [0.05, 1, 5, 20, 90, 600];
// Every turn takes a millisecond, so a request that is released may need this long to land.
const LANDING_MS = 500;

const failure = (): Error => serviceError('InjectedFault', 'The connection was lost.');
const ignore = (): void => undefined;

/** The gate that every outside call passes: it numbers them, and does to each what the schedule says. */
export class Calls {
  readonly points: CallPoint[] = [];
  readonly trace: string[] = [];
  /** The kinds of the injections that have happened. */
  readonly injected: string[] = [];
  private waiting: Injection[];
  private readonly held: (() => void)[] = [];
  private readonly outages = new WeakMap<object, Outage>();

  constructor(
    private readonly scheduler: Scheduler,
    private readonly random: Random,
    injections: readonly Injection[],
    private readonly intervene: Intervene,
  ) {
    this.waiting = [...injections];
  }

  async make<Result>(call: Call<Result>): Promise<Result> {
    const actor = this.scheduler.current;
    if (!actor) return call.effect();
    if (this.scheduler.now() >= actor.timesOutAt) return new Promise(ignore);
    await this.scheduler.turn(actor);

    const { service, target } = call;
    const point = { service, target, caller: actor.name, isInExecution: actor.stop !== undefined };
    const number = this.points.push(point);
    const isDue = (injection: Injection): boolean => injection.call <= number;
    const [fault] = this.take((each) => isDue(each) && isFault(each.kind) && appliesTo(each.kind, point), 1);
    const interventions = this.take((each) => isDue(each) && !isFault(each.kind));
    this.note(`#${number} ${actor.name}: ${target}`, ...(fault ? [fault] : []), ...interventions);
    for (const name of interventions) await this.delay(actor, call, 1, (wake) => this.intervene(name, wake));

    const outage = this.outages.get(actor.attempts);
    if (outage && (outage.target ?? target) === target && outage.callsLeft-- > 0) throw outage.error();
    return fault ? this.inject(fault as FaultKind, actor, call) : call.effect();
  }

  /** Lets the held requests land, and says whether there were any. */
  release(): boolean {
    const held = this.held.splice(0);
    for (const wake of held) wake();
    return held.length > 0;
  }

  /** Starts, all at once, the interventions whose calls never came. */
  interveneLate(): boolean {
    const names = this.take(({ kind }) => !isFault(kind));
    if (names.length > 0) this.note('at rest', ...names);
    for (const name of names) this.intervene(name, ignore);
    return names.length > 0;
  }

  endFaults(): void {
    this.waiting = [];
  }

  note(text: string, ...injected: string[]): void {
    const seconds = ((this.scheduler.now() - START) / 1000).toFixed(3);
    this.trace.push([`${seconds.padStart(9)}s ${text}`, ...injected].join('  <- '));
  }

  private take(matches: (injection: Injection) => boolean, most = Infinity): string[] {
    const taken = this.waiting.filter(matches).slice(0, most);
    this.waiting = this.waiting.filter((injection) => !taken.includes(injection));
    const kinds = taken.map(({ kind }) => kind);
    this.injected.push(...kinds);
    return kinds;
  }

  private async inject<Result>(fault: FaultKind, actor: Actor, call: Call<Result>): Promise<Result> {
    const { target, service, effect, serviceRefusal = failure } = call;
    switch (fault) {
      case 'fails_before':
        throw failure();
      case 'keeps_failing':
        this.outages.set(actor.attempts, { target, error: failure, callsLeft: Infinity });
        throw failure();
      case 'reply_lost':
      case 'lost_then_down':
        await effect().catch(ignore);
        if (fault === 'lost_then_down')
          this.outages.set(actor.attempts, { error: failure, callsLeft: Infinity });
        throw failure();
      case 'conflict':
        throw serviceRefusal(fault);
      case 'throttled': {
        const error = (): Error => serviceRefusal(fault);
        if (service === 'write')
          this.outages.set(actor.attempts, { target, error, callsLeft: THROTTLED_WRITES - 1 });
        throw error();
      }
      case 'duplicated': {
        // Twin Lambdas run side by side. Any other twin lands first, as when an SDK sends a request again.
        const twin = effect().catch(ignore);
        if (service !== 'lambda') await twin;
        return effect();
      }
      case 'held':
        await this.delay(actor, call, Infinity, (wake) => this.held.push(wake));
        return effect();
      case 'slow':
        await this.delay(
          actor,
          call,
          this.random.pick(SLOW_SECONDS) * (0.5 + this.random.fraction()),
          ignore,
        );
        return effect();
      case 'stopped':
        actor.stop?.();
        return effect();
    }
  }

  /** Keeps a request on its way for `seconds` or until it is woken, but never beyond its partner's lag. */
  private delay(
    actor: Actor,
    { lagSeconds = Infinity }: Call<unknown>,
    seconds: number,
    arrange: (wake: () => void) => void,
  ): Promise<void> {
    const latest = actor.timesOutAt + lagSeconds * 1000 - LANDING_MS;
    const until = Math.min(this.scheduler.now() + seconds * 1000, latest);
    return this.scheduler.suspend((wake) => {
      if (until !== Infinity) this.scheduler.setTimer(until, wake);
      arrange(wake);
    }, actor);
  }
}
