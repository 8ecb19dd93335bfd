// A stage draws one simulation: its scene, its figures and its HUD, between the last two steps.
import * as THREE from 'three';
import { Detail } from './detail.js';
import { element, fill } from './dom.js';
import { Figures, between } from './figures.js';
import { Hud } from './hud.js';
import { Rig } from './rig.js';
import { Scenery } from './scenery.js';

/** @import {Simulation} from './simulation.js' */
/** @import {Level} from './types.js' */

const MOST_PIXEL_RATIO = 2;
const MOST_STEPS_BLENDED = 60;

/** @param {HTMLCanvasElement} canvas */
function rendererFor(canvas) {
  try {
    return new THREE.WebGLRenderer({ canvas, antialias: true });
  } catch (cause) {
    throw new Error('Drawing needs WebGL 2, which this browser lacks or has switched off.', {
      cause,
    });
  }
}

export class Stage {
  /**
   * Throws if the browser has no WebGL.
   * @param {Level} level @param {Simulation} simulation @param {AbortSignal} [signal] Disposes of it.
   */
  static async create(level, simulation, signal) {
    const sceneries = await Promise.all(level.scenes.map(Scenery.create));
    signal?.throwIfAborted();
    const stage = new Stage(level, simulation, sceneries);
    signal?.addEventListener('abort', () => stage.dispose());
    return stage;
  }

  canvas = element('canvas', { role: 'img', ariaLabel: 'The game' });
  rig = new Rig();
  #cover = element('div', 'cover');
  #figures = new Figures();
  #detail = new Detail();
  /** What the canvas shows, so that a still picture is drawn once. */
  #drawn = '';
  #updates = 0;

  /** @param {Level} level @param {Simulation} simulation @param {Scenery[]} sceneries */
  constructor(level, simulation, sceneries) {
    this.level = level;
    this.simulation = simulation;
    this.sceneries = sceneries;
    this.view = this.before = simulation.view();
    this.hud = new Hud(level.stepsPerSecond);
    this.element = element('div', 'stage', this.canvas, this.hud.element, this.#cover);
    this.renderer = rendererFor(this.canvas);
    this.renderer.shadowMap.enabled = true;
    this.renderer.toneMapping = THREE.NeutralToneMapping;
    this.update(true);
  }

  /** @param {Simulation} simulation */
  restart(simulation) {
    this.simulation = simulation;
    this.update(true);
  }

  /** @param {Rig['mode']} mode */
  setMode(mode) {
    this.rig.mode = mode;
    this.#updates++;
  }

  /** Puts a dialog over the game, or to one side of it. @param {HTMLElement | null} dialog */
  cover(dialog, where = '') {
    this.#cover.className = `cover ${where}`;
    fill(this.#cover, dialog);
    // A dialog that the player did not ask for must not be answered by a jump that is still held.
    const first = where ? dialog : dialog?.querySelector('input, button');
    if (first instanceof HTMLElement) {
      first.tabIndex = where ? -1 : 0;
      first.focus({ preventScroll: true });
    }
  }

  /** Takes the simulation's present. After a jump, nothing glides there. */
  update(isJump = false) {
    const view = this.simulation.view();
    const steps = view.step - this.view.step;
    const isSameShot = view.scene === this.view.scene && view.isPast === this.view.isPast;
    if (steps === 0 && isSameShot && !isJump) {
      return;
    }
    const glides = !isJump && isSameShot && steps > 0 && steps <= MOST_STEPS_BLENDED;
    this.before = glides ? this.view : view;
    this.view = view;
    this.#updates++;
    this.element.classList.toggle('past', view.isPast);

    const scenery = this.sceneries[view.scene];
    scenery.showHoles(view.holes, () => this.simulation.pieces());
    this.#figures.update(view, scenery, !glides);
    this.hud.update(view, this.simulation, !glides);
    this.rig.isCut ||= !glides;
  }

  /**
   * @param {number} alpha How far into the next step the clock is.
   * @param {number} seconds Of play since the last frame; 0 while paused.
   */
  draw(alpha, seconds) {
    const { clientWidth: width, clientHeight: height } = this.element;
    const picture = [
      this.#updates,
      width,
      height,
      alpha,
      seconds,
      this.rig.orbit,
      this.rig.pitch,
    ].join();
    if (picture === this.#drawn || width === 0) {
      return;
    }
    this.#drawn = picture;
    this.#detail.adapt(seconds);
    const detail = seconds > 0 ? this.#detail : new Detail();
    const scale = Math.min(devicePixelRatio, MOST_PIXEL_RATIO) * detail.scale;
    this.sceneries[this.view.scene].showShadows(detail.hasShadows);
    this.#render(Math.round(width * scale), Math.round(height * scale), alpha, seconds);
  }

  /** @param {HTMLCanvasElement} picture */
  drawStill(picture) {
    this.#render(picture.width, picture.height, 1, 0);
    picture.getContext('2d')?.drawImage(this.canvas, 0, 0);
  }

  /** @param {number} width @param {number} height @param {number} alpha @param {number} seconds */
  #render(width, height, alpha, seconds) {
    const { view, before, rig } = this;
    // A frame may have taken several steps; what is drawn always lies within the last.
    const steps = Math.max(view.step - before.step, 1);
    const blend = (steps - 1 + alpha) / steps;
    const time = (view.step - 1 + alpha) / this.level.stepsPerSecond;
    const player = between(before.player, view.player, blend);
    const scenery = this.sceneries[view.scene];

    if (this.canvas.width !== width || this.canvas.height !== height) {
      this.renderer.setSize(width, height, false);
    }
    rig.aim(player, view, this.simulation, width / height, seconds);
    scenery.centreOn(player.at);
    const figures = this.#figures.pose(before, blend, time, rig);
    this.hud.draw(player, figures, rig, this.simulation);
    this.renderer.render(scenery.scene, rig.camera);
  }

  dispose() {
    this.renderer.dispose();
    this.renderer.forceContextLoss();
  }
}
