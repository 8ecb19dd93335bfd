// What is written over the game: the channels, the clock, messages, the automap and monsters' states.
import * as THREE from 'three';
import { Automap } from './automap.js';
import { element, fill, setText } from './dom.js';
import { clock } from './format.js';
import { keyColor } from './looks.js';

/** @import {Rig} from './rig.js' */
/** @import {Simulation} from './simulation.js' */
/** @import {Figure, GameEvent, Player, View} from './types.js' */

const MESSAGE_STEPS = 150;
const AUTOMAP_STEPS = 10;
const LABEL_METRES = 30;
const CORPSE_LABEL_METRES = 8;
const MOST_LABELS = 24;
const LABEL_PIXELS = 18;
const LETTER_PIXELS = 7;
const BUTTON_METRES = 2.2;

/** A result's members that are no readings; keys are shown by name. */
const NOT_READINGS = ['state', 'endStep', 'unranked', 'keys'];

/** @param {GameEvent} event @param {Player} player */
function messageFor({ name, source, text }, { keys }) {
  /** @type {Record<string, string | false>} */
  const messages = {
    refused: `It ${text}.`,
    checkpoint: 'Checkpoint',
    died: source === 'player' && 'You died',
    taken: keys.includes(text ?? '') && `You have the ${text} key`,
  };
  return messages[name];
}

export class Hud {
  /** The step at which the tape begins. The clock counts from it, as a verdict's time does. */
  firstStep = 0;
  #readings = element('dl', 'readings');
  #clock = element('div', 'clock');
  #message = element('div', { className: 'message', role: 'status' });
  #warning = element('div', 'warning');
  #labels = element('div', 'labels');
  #sight = element('div', 'sight');
  #wound = element('div', 'wound');
  #automap = new Automap();
  #shown = { readings: '', health: 0, messageUntil: 0, automapAt: 0 };

  element = element(
    'div',
    'hud',
    this.#wound,
    this.#labels,
    this.#sight,
    this.#readings,
    this.#clock,
    this.#automap.element,
    this.#message,
    this.#warning,
  );

  /** @param {number} stepsPerSecond */
  constructor(stepsPerSecond) {
    this.stepsPerSecond = stepsPerSecond;
  }

  /** @param {string} text */
  warn(text) {
    setText(this.#warning, text);
  }

  /** @param {View} view @param {Simulation} simulation @param {boolean} isJump */
  update(view, simulation, isJump) {
    const shown = this.#shown;
    const health = Number(view.channels.health);
    setText(
      this.#clock,
      `${view.isPast ? 'Kill camera · ' : ''}${clock(view.step - this.firstStep, this.stepsPerSecond)}`,
    );
    this.#updateReadings(view);
    this.#updateMessage(view, isJump);
    if (isJump || view.step >= shown.automapAt) {
      shown.automapAt = view.step + AUTOMAP_STEPS;
      this.#automap.update(simulation.automap());
    }
    if (!isJump && health < shown.health) {
      this.#wound.animate({ opacity: [1, 0] }, 400);
    }
    if (view.events.some(({ name }) => name === 'fired')) {
      this.#sight.animate({ scale: [2.2, 1], color: ['#ffc83d', '#fff'] }, 180);
    }
    shown.health = health;
  }

  /** @param {View} view */
  #updateReadings({ channels, player }) {
    const readings = Object.entries(channels)
      .filter(([name]) => !NOT_READINGS.includes(name))
      .map(([name, value]) => [name, String(typeof value === 'number' ? Math.ceil(value) : value)])
      .concat(
        player.weapon ? [['weapon', player.weapon]] : [],
        player.keys.map((color) => ['key', color]),
      );
    if (readings.join() === this.#shown.readings) {
      return;
    }
    this.#shown.readings = readings.join();
    const items = readings.map(([name, value]) => {
      const shown = element('dd', {}, value);
      shown.style.color = name === 'key' ? keyColor(value) : '';
      return element('div', {}, element('dt', {}, name), shown);
    });
    fill(this.#readings, ...items);
  }

  /** @param {View} view @param {boolean} isJump */
  #updateMessage({ step, events, player, figures }, isJump) {
    const shown = this.#shown;
    const message = events.map((event) => messageFor(event, player)).findLast(Boolean);
    /** @param {Figure} figure */
    const isAtHand = ({ kind, at, spent }) =>
      kind === 'button' &&
      !spent &&
      Math.hypot(...at.map((value, axis) => value - player.at[axis])) < BUTTON_METRES;
    if (message) {
      shown.messageUntil = step + MESSAGE_STEPS;
      setText(this.#message, message);
    } else if (isJump || step > shown.messageUntil) {
      shown.messageUntil = 0;
      setText(this.#message, figures.some(isAtHand) ? 'E presses the button' : '');
    }
  }

  /** @param {Player} player @param {Figure[]} figures @param {Rig} rig @param {Simulation} simulation */
  draw(player, figures, rig, simulation) {
    this.#sight.hidden = !rig.isFirstPerson;
    this.#automap.draw(player);
    const monsters = rig.mode === 'play' ? [] : figures.filter(({ state }) => state);
    const heads = monsters.flatMap((monster) => headOf(monster, rig.camera, simulation) ?? []);
    const nearest = heads.sort((a, b) => a.distance - b.distance).slice(0, MOST_LABELS);
    fill(this.#labels, ...(nearest.length > 0 ? stacked(nearest, this.element) : []));
  }
}

/** Where a monster's head is, as shares of the picture. @typedef {{monster: Figure, x: number, y: number, distance: number}} Head */

/**
 * Nothing if the monster is out of sight.
 * @param {Figure} monster @param {THREE.Camera} camera @param {Simulation} simulation
 * @returns {Head | undefined}
 */
function headOf(monster, camera, simulation) {
  const { at, size, spent } = monster;
  const head = new THREE.Vector3(at[0], at[1] + (spent ? 0 : size[1] / 2) + 0.15, at[2]);
  const distance = head.distanceTo(camera.position);
  const { x, y, z } = head.clone().project(camera);
  const isSeen =
    Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) < 1 &&
    distance < (spent ? CORPSE_LABEL_METRES : LABEL_METRES) &&
    simulation.clearance(camera.position.toArray(), head.toArray()) === 1;
  return isSeen ? { monster, x: (1 + x) / 2, y: (1 - y) / 2, distance } : undefined;
}

/** A label that would cover a nearer one goes above it. @param {Head[]} heads @param {HTMLElement} picture */
function stacked(heads, { clientWidth, clientHeight }) {
  /** @type {{left: number, top: number, width: number}[]} */
  const taken = [];
  return heads.map(({ monster: { kind, state, spent }, x, y }) => {
    const width = `${kind} ${state}`.length * LETTER_PIXELS + LABEL_PIXELS;
    const spot = { left: x * clientWidth, top: y * clientHeight, width };
    /** @param {typeof spot} other */
    const covers = (other) =>
      Math.abs(other.left - spot.left) < (other.width + width) / 2 &&
      Math.abs(other.top - spot.top) < LABEL_PIXELS;
    for (let below; (below = taken.find(covers));) {
      spot.top = below.top - LABEL_PIXELS - 1;
    }
    taken.push(spot);
    const label = element('span', spent ? 'spent' : '', element('b', {}, kind), ` ${state}`);
    Object.assign(label.style, { left: `${spot.left}px`, top: `${spot.top}px` });
    return label;
  });
}
