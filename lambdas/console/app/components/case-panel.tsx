import type { Case } from 'counterpost/client';
import type { VNode } from 'preact';
import { effectOf, type Story } from '../model/effects';
import { ACTIONS, adviceOn, spoken } from '../model/words';
import { link } from '../route';
import { useSession } from '../session';
import type { Choice } from './case-action-dialog';
import { Age } from './values';

interface CasePanelProps {
  readonly found: Case;
  readonly story?: Story;
  readonly onChoose: (choice: Choice) => void;
}

/** An open case, with the actions that fit it now. */
export function CasePanel({ found, story, onChoose }: CasePanelProps): VNode {
  const mayAct = useSession().me.scopes.includes('cases');
  const choices = found.actions.flatMap((action) => {
    const effect = effectOf(action, found, story);
    return effect ? [{ found, action, effect }] : [];
  });
  return (
    <section class="card case" aria-label="Open case">
      <div>
        <h2>
          <a href={link(`cases/${found.id}`)}>{spoken(found.reason)}</a>{' '}
          <small class="muted">
            open for <Age since={found.openedAt} />
            {found.partner && ` · ${found.partner}`}
          </small>
        </h2>
        <p>{adviceOn(found)}</p>
        {!mayAct && <p class="muted">To act on it, sign in with a key that has the scope cases.</p>}
      </div>
      <div class="buttons">
        {choices.map((choice, index) => (
          <button
            key={choice.action}
            class={index === 0 ? 'primary' : ''}
            disabled={!mayAct}
            onClick={() => onChoose(choice)}
          >
            {ACTIONS[choice.action]}…
          </button>
        ))}
      </div>
    </section>
  );
}
