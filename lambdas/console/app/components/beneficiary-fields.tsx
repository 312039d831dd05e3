import type { Beneficiary, Corridor } from 'counterpost/client';
import type { VNode } from 'preact';

interface Props {
  readonly corridor: Corridor;
  readonly beneficiary: Beneficiary;
  readonly isDisabled: boolean;
  readonly onChange: (beneficiary: Beneficiary) => void;
}

/** The name, and an input for each field of the corridor's type of beneficiary. */
export function BeneficiaryFields({ corridor, beneficiary, isDisabled, onChange }: Props): VNode {
  const fields = { name: { label: 'Beneficiary', optional: false }, ...corridor.beneficiaryType.fields };
  return (
    <>
      {Object.entries(fields).map(([key, { label, optional }]) => (
        <label key={key}>
          {optional ? `${label} (optional)` : label}
          <input
            type="text"
            required={!optional}
            disabled={isDisabled}
            autocomplete="off"
            value={beneficiary[key] ?? ''}
            onInput={({ currentTarget }) =>
              onChange({ ...beneficiary, [key]: currentTarget.value || undefined })
            }
          />
        </label>
      ))}
    </>
  );
}
