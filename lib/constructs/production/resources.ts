import type { IConstruct } from 'constructs';

/** Everything of one class under `scope`, so that no part of the stack has to remember a production prop. */
export function allOf<Found>(scope: IConstruct, kind: abstract new (...args: never) => Found): Found[] {
  return scope.node.findAll().filter((child): child is IConstruct & Found => child instanceof kind);
}
