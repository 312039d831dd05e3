import validateAsl from 'asl-validator';
import { Template } from 'aws-cdk-lib/assertions';
import { describeSaga } from 'counterpost';
import { build, compensatable, machineOf, trip } from './synth';

const THROTTLING = [
  'Contended',
  'Lambda.TooManyRequestsException',
  'Lambda.ResourceNotReadyException',
  'Lambda.ResourceConflictException',
  'Lambda.ENILimitReachedException',
];

const machine = machineOf(trip);
const { States: states } = machine;

/** As Step Functions picks one: the first that matches is the only one used. */
const ruleFor = (rules, error: string) =>
  rules.find(({ ErrorEquals: errors }) => errors.includes(error) || errors.includes('States.ALL'));
const afterError = (state: string, error = 'TaskFailed', of = states) => ruleFor(of[state].Catch, error).Next;
const pathFrom = (state?: string, of = states): string[] =>
  state ? [state, ...pathFrom(of[state].Next, of)] : [];
const tasks = Object.keys(states).filter((name) => states[name].Catch);

test('is valid Amazon States Language', () => {
  expect(validateAsl(machine)).toMatchObject({ isValid: true, errors: [] });
});

test('runs the steps in order, each on a Lambda of its own', () => {
  expect(pathFrom(states[machine.StartAt].Default)).toEqual([
    'BookHotel',
    'CheckVisa',
    'SendPlan',
    'Pay',
    'PrintTicket',
  ]);
  expect(new Set(tasks.map((name) => states[name].Resource)).size).toBe(9);
});

describe('the reverse chain', () => {
  test.each([
    ['BookHotel', ['UndoBookHotel', 'EndUnwinding']],
    ['CheckVisa', ['UndoBookHotel', 'EndUnwinding']],
    ['SendPlan', ['FollowUpSendPlan', 'UndoBookHotel', 'EndUnwinding']],
    ['Pay', ['Recall', 'FollowUpSendPlan', 'UndoBookHotel', 'EndUnwinding']],
  ])("from %s starts with the step's own compensation, if it has one", (state, path) => {
    for (const error of ['Refused', 'States.Timeout', 'TaskFailed']) {
      expect(pathFrom(afterError(state, error))).toEqual(path);
    }
  });

  test('turns forward again if the recall finds that the pivot happened', () => {
    expect(afterError('Recall', 'WentForward')).toBe('PrintTicket');
  });

  test.each([
    ['PrintTicket', 'print_ticket', []],
    ['Recall', 'pay', ['send_plan', 'book_hotel']],
    ['FollowUpSendPlan', 'send_plan', ['book_hotel']],
    ['UndoBookHotel', 'book_hotel', []],
    ['EndUnwinding', 'end', []],
  ])('stops at a failure of %s, with a dead letter that says what remains', (state, failed, remaining) => {
    const [letter, ...rest] = pathFrom(afterError(state));

    expect(states[letter!].Parameters.MessageBody).toMatchObject({ failed, remaining, 'id.$': '$.id' });
    expect(rest.map((name) => states[name].Type)).toEqual(['Fail']);
  });

  test('is not entered by an execution that was superseded', () => {
    for (const name of tasks) expect(states[afterError(name, 'Superseded')].Type).toBe('Succeed');
  });

  test('is not entered when throttling or polls use up their retries', () => {
    for (const name of tasks) {
      for (const error of THROTTLING) expect(states[afterError(name, error)].Type).toBe('Succeed');
    }
    expect(states[afterError('Pay', 'Pending.cheque')].Type).toBe('Succeed');
  });

  test('is not entered by a step that needs a person, which sends a dead letter', () => {
    expect(states[afterError('Pay', 'Stuck')].Parameters.MessageBody).toMatchObject({ failed: 'pay' });
  });

  test("keeps the saga's id beside each error", () => {
    const paths = tasks.flatMap((name) => states[name].Catch.map((rule) => rule.ResultPath));
    expect(new Set(paths)).toEqual(new Set(['$.error']));
  });

  test('needs no pivot, and no compensation', () => {
    const { States: few } = machineOf({
      name: 'few',
      steps: [{ name: 'look', kind: 'check' }, compensatable('hold')],
    });

    expect(pathFrom(afterError('Look', 'Refused', few), few)).toEqual(['EndUnwinding']);
    expect(pathFrom(afterError('Hold', 'Refused', few), few)).toEqual(['UndoHold', 'EndUnwinding']);
  });
});

describe('Retry', () => {
  test('never repeats an answer', () => {
    for (const name of tasks) {
      for (const answer of ['Refused', 'Superseded', 'WentForward']) {
        expect(ruleFor(states[name].Retry, answer).MaxAttempts).toBe(0);
      }
    }
  });

  test("repeats a fault by the task's policy, else the saga's, else the default, with capped jitter", () => {
    const retry = { attempts: 4, firstDelaySeconds: 2, maxDelaySeconds: 8 };
    const { States: tuned } = machineOf({ ...trip, retry });
    const policyOf = (state) => {
      const rule = ruleFor(state.Retry, 'Lambda.ServiceException');
      return [rule.MaxAttempts, rule.IntervalSeconds, rule.MaxDelaySeconds, rule.JitterStrategy];
    };

    expect(policyOf(tuned.CheckVisa)).toEqual([2, 3, 9, 'FULL']);
    expect(policyOf(tuned.UndoBookHotel)).toEqual([4, 2, 8, 'FULL']);
    expect(policyOf(states.UndoBookHotel)).toEqual([6, 1, 30, 'FULL']);
  });

  test('does not spend the retries for faults on throttling or contention', () => {
    const { Retry: rules } = states.CheckVisa;
    for (const error of THROTTLING) {
      expect(ruleFor(rules, error)).not.toBe(ruleFor(rules, 'TaskFailed'));
    }
  });

  test.each([
    ['Pay', 'Pending', 90],
    ['Pay', 'Pending.cheque', 120],
    ['UndoBookHotel', 'Pending', 120],
  ])('polls %s on %s until its deadline passes or it parks', (state, error, deadlineSeconds) => {
    const rule = ruleFor(states[state].Retry, error);
    const delays = Array.from({ length: rule.MaxAttempts }, (_, poll) =>
      Math.min(rule.MaxDelaySeconds, rule.IntervalSeconds * rule.BackoffRate ** poll),
    );

    expect(rule.ErrorEquals).toEqual([error]);
    // Jitter would shorten the delays, and the polls would run out early.
    expect(rule.JitterStrategy).toBeUndefined();
    expect(delays.reduce((sum, delay) => sum + delay)).toBeGreaterThan(deadlineSeconds);
  });
});

test('a task outlasts its Lambda, so that no step still runs beside its compensation', () => {
  const definition = { name: 'slow', timeoutSeconds: 120, steps: [compensatable('hold')] };

  Template.fromStack(build(definition).stack).hasResourceProperties('AWS::Lambda::Function', {
    Description: 'slow: Hold',
    Timeout: 120,
  });
  expect(machineOf(definition).States.Hold.TimeoutSeconds).toBeGreaterThan(120);
});

test('the diagram has the arrows of the state machine', () => {
  const arrows = [...describeSaga(trip).diagram.matchAll(/^ {2}(\w+) (-->|-\. fails \.->) (\w+)$/gm)];

  expect(arrows).toHaveLength(12);
  for (const [, from, arrow, to] of arrows) {
    expect(arrow === '-->' ? (states[from!].Next ?? 'completed') : afterError(from!)).toBe(to);
  }
});

describe('on Express', () => {
  const slow = { ...trip, retry: { attempts: 8, firstDelaySeconds: 1, maxDelaySeconds: 30 } };
  const express = machineOf(slow, { workflow: 'express' });

  test('has the same states and Catch branches', () => {
    const shapeOf = ({ States: all }) =>
      Object.entries(all).map(([name, { Next, Catch }]) => [name, Next, Catch]);

    expect(validateAsl(express)).toMatchObject({ isValid: true, errors: [] });
    expect(shapeOf(express)).toEqual(shapeOf(machine));
  });

  test('gives up on a task that keeps timing out before the run is cut off, so that its Catch is reached', () => {
    const { MaxAttempts: attempts } = ruleFor(express.States.Pay.Retry, 'Sandbox.Timedout');
    const delays = Array.from({ length: attempts }, (_, retry) => Math.min(30, 2 ** retry));

    expect(attempts).toBe(6);
    expect(delays.reduce((sum, delay) => sum + delay + 25, 25)).toBeLessThan(300);
  });

  test('is refused for a task that could outlast a run', () => {
    expect(() => build({ ...trip, timeoutSeconds: 400 }, { workflow: 'express' })).toThrow(/five minutes/);
    expect(() => build(trip, { workflow: 'Express' })).toThrow(/Use "standard" or "express"/);
  });
});
