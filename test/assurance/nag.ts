import type { Stack } from 'aws-cdk-lib';
import { AwsSolutionsChecks } from 'cdk-nag';

/** The findings of cdk-nag's AWS Solutions pack, as `NagException` matches them. */
export function findingsIn(stack: Stack): string[] {
  return new AwsSolutionsChecks()
    .validateScope(stack)
    .violations.flatMap(({ ruleName, violatingResources: resources }) =>
      resources.map(({ constructPath }) => `${ruleName.replace('AwsSolutions-', '')} at ${constructPath}`),
    );
}
