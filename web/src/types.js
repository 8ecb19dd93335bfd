// The shapes that cross a boundary: the service's answers, the bridge's views and level documents.

/** @typedef {[number, number, number]} Vector */

/**
 * The settings of a board or of a series.
 * @typedef {object} Contest
 * @property {string} [board]
 * @property {string} [series] Also of a board that belongs to one.
 * @property {string} game
 * @property {'*' | string[]} [levels]
 * @property {string[]} [periods]
 * @property {string} rankBy
 * @property {'asc' | 'desc'} order
 * @property {string[]} endStates
 * @property {boolean} [guests]
 * @property {boolean} [accounts]
 * @property {number} [clockSlack]
 * @property {string} [demos]
 * @property {number} [publicTop]
 * @property {string} [opensAt]
 * @property {string} [closesAt]
 */

/** @typedef {Contest & {board: string, level?: string, levelHash: string, size: number}} Board */

/** @typedef {{rank: number, player: string, name?: string, value: number, run: string, receivedAt?: string}} Entry */

/** @typedef {{name: string, stepsPerSecond: number, levels: {name: string, levelHash: string}[]}} Game */

/** @typedef {{state: string, endStep: number | null} & Record<string, unknown>} Result */

/**
 * @typedef {object} Divergence
 * @property {number} step
 * @property {number} lastGoodStep
 * @property {boolean} exact
 * @property {number | null} [checkpoint]
 * @property {string} [claimed]
 * @property {string} [computed]
 * @property {string[]} [sections]
 * @property {Field[]} [fields] From the client's snapshot.
 * @property {number} [fieldCount]
 * @property {'live' | 'replayed'} [source]
 */

/** @typedef {{path: string, replay: unknown, client: unknown}} Field */

/**
 * A verdict, with a stored run's members if it is one.
 * @typedef {object} Verdict
 * @property {string} verdict
 * @property {{code: string, message: string}} [reason]
 * @property {string} [game]
 * @property {string} [gameVersion]
 * @property {string} [level]
 * @property {string} [levelHash]
 * @property {string} [platform]
 * @property {number} [steps]
 * @property {boolean} [fresh]
 * @property {Result} [result]
 * @property {Divergence} [divergence]
 * @property {string} [id]
 * @property {string} [board]
 * @property {string} [player]
 * @property {number} [rank]
 * @property {boolean} [best]
 * @property {{board: string, rank?: number, best?: boolean}[]} [boards]
 * @property {string} [name]
 * @property {string} [buildStamp]
 * @property {string} [receivedAt]
 * @property {number} [value]
 * @property {string[]} [warnings]
 * @property {'ranked' | 'held' | 'hidden'} [standing]
 * @property {string[]} [heldFor]
 * @property {string} [note]
 * @property {boolean} [banned]
 * @property {{run: string, share: number}} [similarTo]
 */

/** @typedef {Record<string, any>} Row A brush, light, material or entity as a level file has it. */

/**
 * @typedef {object} SceneDocument
 * @property {string} [name]
 * @property {number} [version]
 * @property {Row[]} [brushes]
 * @property {Row[]} [lights]
 * @property {Row[]} [entities]
 * @property {Record<string, Row>} [materials]
 * @property {Vector} [fogColor]
 * @property {number} [fogDensity]
 */

/**
 * @typedef {object} Level
 * @property {string} game
 * @property {string} gameVersion
 * @property {string} name
 * @property {string} levelHash
 * @property {number} stepsPerSecond
 * @property {Uint8Array} cooked
 * @property {{document: SceneDocument, mesh?: Uint8Array<ArrayBuffer>}[]} scenes
 */

/**
 * @typedef {object} Figure
 * @property {number} id
 * @property {string} kind
 * @property {Vector} at The middle of its box.
 * @property {Vector} size
 * @property {Vector} [placedAt] Where the level put it, which finds its row there.
 * @property {number} [yaw]
 * @property {number} [progress]
 * @property {boolean} [spent] Taken, used up or dead.
 * @property {string} [state]
 */

/**
 * A player with an `eyeHeight` sees in the first person.
 * @typedef {Figure & {yaw: number, keys: string[], pitch?: number, eyeHeight?: number,
 *   weapon?: string, killer?: Figure}} Player
 */

/** @typedef {{name: string, source: string, text: string | null, value: number, at: Vector}} GameEvent */

/**
 * @typedef {object} View
 * @property {number} step Since the new game.
 * @property {number} scene
 * @property {boolean} isPast The kill camera is running.
 * @property {number} holes
 * @property {Result} channels
 * @property {Player} player
 * @property {Figure[]} figures
 * @property {GameEvent[]} events
 */

/** @typedef {{cut: number[], pieces: {brush: number, at: Vector, size: Vector}[]}} Pieces */

/** @typedef {{x: number, z: number, cellSize: number, columns: number, rows: number, cells: string}} Automap */

/**
 * A screen of the page. It fills `place`, and lets go of everything when `signal` aborts.
 * @typedef {(place: HTMLElement, signal: AbortSignal, ...parameters: string[]) => Promise<void>} Screen
 */

export {};
