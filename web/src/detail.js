// How much of the picture is drawn while things move, so that a slow machine keeps up.

const SLOW_FRAME_SECONDS = 1 / 24;
const QUICK_FRAME_SECONDS = 1 / 50;
const SLOW_FRAMES_ALLOWED = 2;
const QUICK_SECONDS_TO_RECOVER = 10;
const LEAST_SCALE = 0.25;
const LEAST_SCALE_WITH_SHADOWS = 0.4;
const SMALLEST_CHANGE = 0.8;

export class Detail {
  /** Of the display's width and height in pixels. */
  scale = 1;
  /** The lengths of the slow frames in a row. @type {number[]} */
  #slow = [];
  #quickSeconds = 0;

  get hasShadows() {
    return this.scale >= LEAST_SCALE_WITH_SHADOWS;
  }

  /** @param {number} seconds The last frame's length. */
  adapt(seconds) {
    this.#slow = seconds > SLOW_FRAME_SECONDS ? [...this.#slow, seconds] : [];
    this.#quickSeconds = seconds < QUICK_FRAME_SECONDS ? this.#quickSeconds + seconds : 0;
    if (this.#slow.length > SLOW_FRAMES_ALLOWED) {
      // A frame's cost goes with its area. The shortest is the one that had no hiccup in it.
      const change = Math.sqrt(SLOW_FRAME_SECONDS / Math.min(...this.#slow));
      this.scale = Math.max(this.scale * Math.min(change, SMALLEST_CHANGE), LEAST_SCALE);
      this.#slow = [];
    } else if (this.#quickSeconds > QUICK_SECONDS_TO_RECOVER) {
      this.scale = Math.min(this.scale / SMALLEST_CHANGE, 1);
      this.#quickSeconds = 0;
    }
  }
}
