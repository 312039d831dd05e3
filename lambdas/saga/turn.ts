import { type ExecutionState, type SagaDefinition, SIGNALS, versionOf } from './definition';
import type { StepContext } from './handlers';
import { type Saga, type SagaRecord, stepOf } from './record';
import type { Move, Moved, Sagas } from './sagas';
import { Signal } from './signal';

/** One invocation's hold on a saga: the latest record that it has seen, and its execution's right to act. */
export class Turn<Terms> {
  private constructor(
    readonly sagas: Sagas<Terms>,
    private readonly epoch: number,
    private saga: Saga<Terms>,
  ) {}

  static async begin<Terms>(sagas: Sagas<Terms>, state: ExecutionState): Promise<Turn<Terms>> {
    const turn = new Turn(sagas, state.epoch, await sagas.get(state.id));
    turn.assertCurrent(turn.record);
    return turn;
  }

  get definition(): SagaDefinition {
    return this.sagas.definition;
  }

  get record(): SagaRecord {
    return this.saga.record;
  }

  get terms(): Terms {
    return this.saga.terms;
  }

  now(): number {
    return this.sagas.now();
  }

  context(name: string, keySuffix = name): StepContext<Terms> {
    return {
      record: this.record,
      terms: this.terms,
      id: this.record.id,
      key: `${this.record.id}:${keySuffix}`,
      step: stepOf(this.record, name),
    };
  }

  /** A move that only the saga's current execution may make. */
  act(decide: (record: SagaRecord) => Move | undefined, idleSeconds = 0): Promise<Moved<Terms>> {
    return this.recordFact((record) => {
      this.assertCurrent(record);
      return decide(record);
    }, idleSeconds);
  }

  /** A move that stores what a partner did, which is true whoever learns it. */
  async recordFact(decide: (record: SagaRecord) => Move | undefined, idleSeconds = 0): Promise<Moved<Terms>> {
    const moved = await this.sagas.move(this.saga, (record) => {
      const move = decide(record);
      return (
        move && { ...move, record: { ...move.record, leaseUntil: this.sagas.lease(idleSeconds), sweeps: 0 } }
      );
    });
    this.saga = moved;
    return moved;
  }

  private assertCurrent(record: SagaRecord): void {
    if (record.epoch !== this.epoch)
      throw new Signal(SIGNALS.superseded, `Epoch ${record.epoch} has taken over.`);
    // During a deploy, or after a rollback, this code may not know all of the saga's steps.
    if ((record.definitionVersion ?? 1) > versionOf(this.definition))
      throw new Signal(SIGNALS.superseded, 'The saga was started under a later definition.');
    if (record.ending) throw new Signal(SIGNALS.superseded, `The saga has ended as ${record.ending}.`);
  }
}
