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
} from './dom.js';
import { Inspector, differenceTable } from './inspector.js';
import { lanesOf } from './lanes.js';
import { takeOver } from './play.js';
import { Simulation } from './simulation.js';
import { Stage } from './stage.js';
import { Timeline } from './timeline.js';
import { verdictCard } from './verdict.js';

/** @import {Verdict} from './types.js' */
/** @typedef {Awaited<ReturnType<typeof readJsonFile>>} Demo */
/** @typedef {{title: string, file: File, verdict: Verdict}} Showing */

/** A few bytes of packed tape can stand for more steps than a tab has memory for. */
const MOST_STEPS = 2_000_000;
const INSPECTOR_MS = 150;
const RADIANS_PER_PIXEL = 0.008;

/** @param {Demo} demo */
async function readLanes({ text, content }) {
  const simulation = await Simulation.create();
  try {
    const frames = content.tape?.frames ?? simulation.frames(text);
    return Array.isArray(frames) ? lanesOf(frames) : undefined;
  } catch {
    return undefined;
  }
}

/** Throws, with the cause, if the demo cannot be drawn. @param {Demo} demo @param {Verdict} verdict @param {AbortSignal} signal */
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

  /** @param {Stage} stage @param {Verdict} verdict */
  constructor(stage, verdict) {
    this.stage = stage;
    this.firstStep = stage.view.step;
    this.inspector = new Inspector(stage.simulation, verdict.divergence?.sections);
  }

  /** @param {Timeline} timeline @param {number} step @param {boolean} isJump */
  show(timeline, step, isJump) {
    try {
      this.stage.simulation.seek(step, !isJump);
      this.stage.hud.warn('');
    } catch (error) {
      timeline.setPlaying(false);
      this.stage.hud.warn(`The replay stops here: ${messageOf(error)}`);
    }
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
      const step = content.run?.step - this.firstStep;
      if (!Number.isInteger(step) || step < 0 || step > timeline.steps) {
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
    takeOver(stage, signal);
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
    button('Download', () => download(file.name, file)),
  );
}

/**
 * Returns what takes a client's snapshot, if the demo is being drawn.
 * @param {HTMLElement} place @param {AbortSignal} signal @param {Showing} showing
 * @returns {Promise<((snapshot: File) => void) | undefined>}
 */
export async function showDemo(place, signal, showing) {
  const { verdict } = showing;
  const { divergence } = verdict;
  const demo = await readJsonFile(showing.file).catch(() => undefined);
  const stepsPerSecond = await getStepsPerSecond(verdict.game ?? demo?.content.game);
  const steps = verdict.steps ?? demo?.content.tape?.frames?.length ?? demo?.content.tape?.steps;
  if (!demo || !Number.isInteger(steps) || steps < 1 || steps > MOST_STEPS) {
    fill(place, heading(showing), element('div', 'card', verdictCard(verdict, stepsPerSecond)));
    return;
  }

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
  const compare = replay && ((/** @type {File} */ file) => replay.compare(timeline, file));

  const actions =
    divergence &&
    element(
      'div',
      'row',
      button(`Go to step ${divergence.step}`, () => timeline.goTo(divergence.step), 'primary'),
      compare && filePicker('Compare a client snapshot', compare),
    );
  const picture = replay?.stage.element ?? notice('This run cannot be drawn here', String(stage));
  const card = element(
    'div',
    'card',
    verdictCard(verdict, stepsPerSecond, actions),
    replay?.comparison,
  );
  fill(
    place,
    heading(showing),
    element(
      'div',
      'watch',
      element('div', 'screen', picture, timeline.element),
      element('div', 'side', card, ...(replay?.inspector.elements ?? [])),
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
  addEventListener('keydown', (event) => timeline.takeKey(event), { signal: isWatching });
  eachFrame(isWatching, (seconds) => {
    const played = timeline.advance(seconds);
    if (replay && controls) {
      replay.draw(timeline, played);
      controls.take.disabled = replay.stage.view.channels.state !== 'playing';
    }
  });
  return compare;
}
