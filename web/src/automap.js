// The automap, centred on the player and turning with them.
import { element } from './dom.js';

/** @import {Automap as Cells, Player} from './types.js' */

const PIXELS = 320;
const PIXELS_PER_METRE = 9;

/** By a cell's digit: unseen, floor, and along a wall. */
const CELL_COLORS = [
  [0, 0, 0, 0],
  [110, 160, 175, 130],
  [225, 245, 250, 255],
];

export class Automap {
  element = element('canvas', {
    className: 'automap',
    width: PIXELS,
    height: PIXELS,
    hidden: true,
    role: 'img',
    ariaLabel: 'Map',
  });
  #sheet = element('canvas');
  /** @type {Cells | null} */
  #map = null;

  /** @param {Cells | null} map */
  update(map) {
    const isSame = map?.cells === this.#map?.cells;
    this.#map = map;
    this.element.hidden = !map;
    if (!map || isSame) {
      return;
    }
    const image = new ImageData(map.columns, map.rows);
    for (let cell = 0; cell < map.cells.length; cell++) {
      image.data.set(CELL_COLORS[Number(map.cells[cell])], 4 * cell);
    }
    Object.assign(this.#sheet, { width: map.columns, height: map.rows });
    this.#sheet.getContext('2d')?.putImageData(image, 0, 0);
  }

  /** @param {Player} player */
  draw({ at, yaw }) {
    const context = this.element.getContext('2d');
    if (!this.#map || !context) {
      return;
    }
    const { x, z, columns, rows, cellSize } = this.#map;
    context.reset();
    context.translate(PIXELS / 2, PIXELS / 2);
    context.save();
    context.rotate(yaw);
    context.scale(PIXELS_PER_METRE, PIXELS_PER_METRE);
    context.drawImage(this.#sheet, x - at[0], z - at[2], columns * cellSize, rows * cellSize);
    context.restore();
    context.fillStyle = '#35d399';
    context.fill(new Path2D('M0 -14L10 11L0 5L-10 11Z'));
  }
}
