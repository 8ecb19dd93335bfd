// The end of a run that was played here: sending it, and the dialog with its verdict.
import { verify } from './api.js';
import { announceAnswer, describeProgress, sendRun } from './board_client.js';
import {
  button,
  dialog,
  download,
  element,
  link,
  loading,
  messageOf,
  route,
  showAgain,
} from './dom.js';
import { verdictCard } from './verdict.js';

/** @import {Ticket} from '../../kits/js/src/index.js' */
/** @import {Child} from './dom.js' */
/** @import {Stage} from './stage.js' */
/** @import {PlayedRun} from './storage.js' */
/** @import {Verdict} from './types.js' */

export class Ending {
  /** @param {Stage} stage @param {PlayedRun} run @param {AbortSignal} signal */
  constructor(stage, run, signal) {
    this.stage = stage;
    this.run = run;
    this.signal = signal;
  }

  /** Whatever is going on, the run can be downloaded and the player can move on. @param {Child[]} content @param {Child[]} choices */
  #show(content, ...choices) {
    const { level, demo } = this.run;
    const onward = location.hash.startsWith(route('play')) ? 'Play again' : 'Back to the replay';
    const row = element(
      'div',
      'row',
      button(onward, showAgain, 'primary'),
      ...choices,
      button('Download', () => download(`${level}.demo.json`, demo)),
    );
    this.stage.cover(dialog('', ...content, row), 'aside');
  }

  /** @param {Verdict} verdict @param {Child} [note] */
  #showVerdict(verdict, note) {
    const { rank, board, player = '' } = verdict;
    this.#show(
      [verdictCard(verdict, this.run.stepsPerSecond, note)],
      rank &&
        board &&
        link('See the board', route('boards', 'show', board, 'around', player), 'button'),
      link('Watch', route('watch', 'played', this.run.id), 'button'),
    );
  }

  /** @param {Ticket} ticket */
  async submit(ticket) {
    const { id, level, demo } = this.run;
    const status = loading('The server is replaying it');
    const promise =
      'The run is kept in this browser, and sent until the board answers. You can go on.';
    this.#show([element('h2', {}, 'The run has ended'), status, element('p', 'hint', promise)]);
    const verdict = await sendRun(
      ticket,
      demo,
      { id, level },
      {
        onProgress: (progress) => (status.textContent = describeProgress(progress)),
        snapshot: (step) => this.stage.simulation.recordedSnapshot(step),
      },
    );
    if (this.signal.aborted) {
      announceAnswer({ id, level });
    } else {
      this.#showVerdict(verdict);
    }
  }

  /** @param {string} whyUnranked Empty for a run that had no ticket. */
  async verify(whyUnranked) {
    this.#show([element('h2', {}, 'The run has ended'), loading('The server is replaying it')]);
    try {
      const verdict = await verify(this.run.demo);
      if (verdict.verdict === 'error') {
        throw new Error(`The service failed, not the run: ${verdict.reason?.message}`);
      }
      const note = whyUnranked && element('p', {}, `It is not ranked, because ${whyUnranked}.`);
      this.#showVerdict(verdict, note);
    } catch (error) {
      this.#show(
        [element('h2', {}, 'The run was not judged'), element('p', {}, messageOf(error))],
        button('Send it again', () => this.verify(whyUnranked)),
      );
    }
  }
}
