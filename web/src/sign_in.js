// Asking for a key. It is held in memory, and never stored.
import { Problem, credentials } from './api.js';
import { element, notice, showAgain } from './dom.js';

/** @param {unknown} error @returns {error is Problem} */
export function needsKey(error) {
  return error instanceof Problem && (error.status === 401 || error.status === 403);
}

/**
 * After a refusal, the form forgets the key that was refused and says why it was.
 * @param {string} title @param {string} label @param {Problem} [refusal]
 */
export function keyForm(title, label, refusal) {
  const cause =
    refusal?.status === 401
      ? 'The service does not know that key. Check that it is whole, and not revoked.'
      : `That key is not enough: ${refusal?.message}`;
  const problem = element('p', { className: 'problem', role: 'alert' }, credentials.key && cause);
  credentials.key = '';

  const key = element('input', { type: 'password', required: true, autocomplete: 'off' });
  const form = element(
    'form',
    'row',
    element('label', 'field', label, key),
    element('button', 'primary', 'Sign in'),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    const stray = /[^ -~]/u.exec(key.value.trim())?.[0];
    if (stray) {
      const code = stray.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0');
      problem.textContent = `No key holds the character ${stray} (U+${code}). Paste the key alone, without quotes.`;
      return;
    }
    credentials.key = key.value.trim();
    showAgain();
  };
  requestAnimationFrame(() => key.focus());
  return notice(
    title,
    form,
    problem,
    'An admin makes keys with “runproof keys create”. Yours is kept only until this page is closed or reloaded.',
  );
}
