// Watching and inspecting one demo. What the page cannot draw still gets its verdict and timeline.
import { getLevel, getStepsPerSecond } from './api.js';
import { readJsonFile } from './demo_file.js';
import {
  button,
  download,
  eachFrame,
  element,
  filePicker,
  fill,
  messageOf,
  notice,
  toast,
} from './dom.js';
import { receiveDrops } from './drops.js';
import { Inspector, differenceTable } from './inspector.js';
import { readLanes } from './lanes.js';
import { playFrom } from './play.js';
import { Simulation } from './simulation.js';
import { Stage } from './stage.js';
import { Timeline } from './timeline.js';
import { fieldTable, verdictCard } from './verdict.js';

/** @import {Verdict} from './types.js' */
/** @import {JsonFile} from './demo_file.js' */

/**
 * @typedef {object} Showing
 * @property {string} title
 * @property {Verdict} verdict
 * @property {File} [file] Absent once a stored run's demo has expired.
 * @property {File} [snapshot] The client's, to compare at once.
 * @property {HTMLElement[]} [more] Cards that follow the verdict.
 */

/** A few bytes of packed tape can stand for more steps than a tab has memory for. */
const MOST_STEPS = 2_000_000;
const INSPECTOR_MS = 150;
const RADIANS_PER_PIXEL = 0.008;

/** Throws, with the cause, if the demo cannot be drawn. @param {JsonFile} demo @param {Verdict} verdict @param {AbortSignal} signal */
async function openStage({ text, content }, verdict, signal) {
  const {
    game = content.game,
    gameVersion = content.gameVersion,
    levelHash = content.levelHash,
  } = verdict;
  if (game && !Simulation.games.includes(game)) {
    throw new Error(
      `The game “${game}” runs outside the page, which has only ${Simulation.games.join(' and ')}.`,
    );
  }
  const level = await getLevel(levelHash);
  if (!level || (gameVersion && gameVersion !== level.gameVersion)) {
    throw new Error(
      'Its level or its version of the game is not one that is built into the service.',
    );
  }
  const simulation = await Simulation.open(level, 0);
  simulation.watch(text);
  const stage = await Stage.create(level, simulation, signal);
  stage.setMode('watch');
  return stage;
}

/** Dragging turns a camera that follows the player. @param {Stage} stage @param {AbortSignal} signal */
function orbitByDragging({ canvas, rig }, signal) {
  /** @param {PointerEvent} event */
  const drag = ({ buttons, movementX, movementY }) => {
    if (buttons === 1) {
      rig.orbit -= movementX * RADIANS_PER_PIXEL;
      rig.tilt(2 * movementY);
    }
  };
  canvas.addEventListener('pointermove', drag, { signal });
}

/** A demo that is being drawn, with all that needs its replay. */
class Replay {
  comparison = element('div', { className: 'comparison', role: 'status' });
  #inspectedAt = -Infinity;
  #isStale = true;
  #refusal = '';

  /** @param {Stage} stage @param {Verdict} verdict */
  constructor(stage, verdict) {
    this.stage = stage;
    this.firstStep = stage.hud.firstStep = stage.view.step;
    this.inspector = new Inspector(stage.simulation, verdict.divergence?.sections);
  }

  /** @param {Timeline} timeline @param {number} step @param {boolean} isJump */
  show(timeline, step, isJump) {
    try {
      this.stage.simulation.seek(step, !isJump);
    } catch (error) {
      this.#refusal = `The replay stops here: ${messageOf(error)}`;
      timeline.lastStep = this.stage.simulation.view().step - this.firstStep;
      timeline.goTo(timeline.lastStep);
      return;
    }
    this.stage.hud.warn(step === timeline.lastStep ? this.#refusal : '');
    this.stage.update(isJump);
    this.#isStale = true;
  }

  /** @param {Timeline} timeline @param {number} seconds */
  draw(timeline, seconds) {
    const now = performance.now();
    if (this.#isStale && (!timeline.isPlaying || now - this.#inspectedAt > INSPECTOR_MS)) {
      this.#isStale = false;
      this.#inspectedAt = now;
      this.inspector.update();
    }
    this.stage.draw(timeline.alpha, seconds);
  }

  /** Goes to the step that a client's snapshot is of, and compares. @param {Timeline} timeline @param {File} file */
  async compare(timeline, file) {
    try {
      const { content } = await readJsonFile(file);
      const sections = Object.keys(this.stage.simulation.snapshot());
      const foreign = Object.keys(content).filter((name) => !sections.includes(name));
      if (foreign.length > 0) {
        throw new Error(`it is not a snapshot of this game, which has no “${foreign[0]}”`);
      }
      const step = content.run?.step - this.firstStep;
      if (!Number.isInteger(step) || step < 0 || step > timeline.lastStep) {
        throw new Error('its run.step is no step of this demo');
      }
      timeline.goTo(step);
      fill(this.comparison, differenceTable(this.stage.simulation.snapshot(), content, step));
    } catch (error) {
      fill(
        this.comparison,
        element('p', 'problem', `${file.name} cannot be compared: ${messageOf(error)}.`),
      );
    }
  }
}

/** @param {HTMLElement} place @param {Stage} stage @param {AbortController} watching @param {AbortSignal} signal */
function stageControls(place, stage, watching, signal) {
  const camera = button('Follow', () => {
    stage.setMode(stage.rig.mode === 'follow' ? 'watch' : 'follow');
    stage.rig.isCut = true;
    camera.ariaPressed = String(stage.rig.mode === 'follow');
  });
  camera.ariaPressed = 'false';
  const take = button('Take over', () => {
    watching.abort();
    fill(place, element('div', 'theatre', stage.element));
    playFrom(stage, signal);
  });
  return { take, all: element('span', 'row end', stage.view.player.weapon && camera, take) };
}

/** @param {Showing} showing */
function heading({ title, file, verdict }) {
  const about = [verdict.game, verdict.level, verdict.board, verdict.platform]
    .filter(Boolean)
    .join(' · ');
  return element(
    'div',
    'row heading',
    element('h1', {}, element('bdi', {}, title), element('small', {}, about)),
    file && button('Download', () => download(file.name, file)),
  );
}

/** Throws, with the cause, if the demo has no timeline. @param {Showing} showing */
async function readDemo({ file, verdict }) {
  if (!file) {
    throw new Error('The demo has expired and was deleted. The service keeps only its verdict.');
  }
  const demo = await readJsonFile(file).catch((error) => {
    throw new Error(`The page cannot read the demo: ${messageOf(error)}.`);
  });
  const steps = verdict.steps ?? demo.content.tape?.frames?.length ?? demo.content.tape?.steps;
  if (!Number.isInteger(steps) || steps < 1 || steps > MOST_STEPS) {
    throw new Error(`The page shows tapes of 1 to ${MOST_STEPS.toLocaleString('en-US')} steps.`);
  }
  return { demo, steps };
}

/** What the snapshot that the client sent by itself showed. @param {Verdict} verdict */
function reportedFields({ divergence }) {
  const { step = 0, fields, fieldCount, source } = divergence ?? {};
  const origin = source === 'replayed' ? 'played its recording again' : 'kept its live state';
  return (
    fields &&
    element(
      'div',
      'comparison',
      fieldTable(step, fields, fieldCount ?? fields.length),
      element('p', 'hint', `These values are the word of the client, which ${origin}.`),
    )
  );
}

/** @param {File} snapshot */
function cannotCompare({ name }) {
  toast(`The page cannot replay this run, so it cannot compare ${name}. runproof explain can.`);
}

/** @param {HTMLElement} place @param {AbortSignal} signal @param {Showing} showing */
export async function showDemo(place, signal, showing) {
  const { verdict, more = [] } = showing;
  const { divergence } = verdict;
  const stepsPerSecond = await getStepsPerSecond(verdict.game);
  const read = await readDemo(showing).catch(messageOf);
  if (typeof read === 'string') {
    const card = element(
      'div',
      'card',
      verdictCard(verdict, stepsPerSecond),
      reportedFields(verdict),
    );
    fill(place, heading(showing), card, ...more, notice('There is nothing to watch', read));
    return;
  }

  const { demo, steps } = read;
  const stage = await openStage(demo, verdict, signal).catch(messageOf);
  const replay = stage instanceof Stage ? new Replay(stage, verdict) : undefined;
  /** @type {Timeline} */
  const timeline = new Timeline(
    { steps, stepsPerSecond, divergence, lanes: await readLanes(demo) },
    (step, isJump) => replay?.show(timeline, step, isJump),
  );
  const watching = new AbortController();
  const isWatching = AbortSignal.any([signal, watching.signal]);
  const controls = replay && stageControls(place, replay.stage, watching, signal);
  const compare = replay
    ? (/** @type {File} */ file) => replay.compare(timeline, file)
    : cannotCompare;

  const actions =
    divergence &&
    element(
      'div',
      'row',
      button(`Go to step ${divergence.step}`, () => timeline.goTo(divergence.step), 'primary'),
      replay && filePicker('Compare a client snapshot', compare),
    );
  const picture = replay?.stage.element ?? notice('This run cannot be drawn here', String(stage));
  const card = element(
    'div',
    'card',
    verdictCard(verdict, stepsPerSecond, actions),
    reportedFields(verdict),
    replay?.comparison,
  );
  fill(
    place,
    heading(showing),
    element(
      'div',
      'watch',
      element('div', 'screen', picture, timeline.element),
      element('div', 'side', card, ...more, ...(replay?.inspector.elements ?? [])),
    ),
  );

  if (replay && controls) {
    timeline.controls.append(controls.all);
    orbitByDragging(replay.stage, isWatching);
  }
  timeline.goTo(divergence?.step ?? 0);
  timeline.setPlaying(
    Boolean(replay) && !divergence && !matchMedia('(prefers-reduced-motion)').matches,
  );
  timeline.listen(isWatching);
  receiveDrops({ compare }, isWatching);
  if (showing.snapshot) {
    compare(showing.snapshot);
  }
  eachFrame(isWatching, (seconds) => {
    const played = timeline.advance(seconds);
    if (replay && controls) {
      replay.draw(timeline, played);
      controls.take.disabled = replay.stage.view.channels.state !== 'playing';
    }
  });
}
