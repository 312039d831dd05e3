/** The partition-key prefix of cases. IAM policies name it. */
export const CASE_KEY = 'case#';
