// The runproof kit: everything that works in browsers and in Node. node.d.ts adds the rest.

// ---- Describing a game

export type Ranges = Record<string, readonly [min: number, max: number] | readonly number[]>;
export type Input<R extends Ranges = Ranges> = Readonly<Record<keyof R, number>>;
export type Outcome = 'playing' | 'dead' | 'complete';
export type Snapshot = Record<string, any>;

/**
 * What `state` names its values to. Each method returns the value that the game should now hold,
 * which is the one it gave unless `writing` is set. `min` and `max` bind only what is written.
 * Inside a list or an array, names are ignored: pass ''.
 */
export interface Io {
  /** True for a poke or a restore. A digest never writes. */
  readonly writing: boolean;
  /** Starts a part of the state that a verdict can name. There are up to 32, the same at every step. */
  section(name: string): void;
  i32(name: string, value: number, min?: number, max?: number): number;
  u32(name: string, value: number, min?: number, max?: number): number;
  f32(name: string, value: number, min?: number, max?: number): number;
  f64(name: string, value: number, min?: number, max?: number): number;
  i64(name: string, value: bigint): bigint;
  u64(name: string, value: bigint): bigint;
  bool(name: string, value: boolean): boolean;
  text(name: string, value: string): string;
  bytes(name: string, value: Uint8Array): Uint8Array;
  /** Opens an object, until `end`. */
  group(name: string): void;
  /** Opens a sequence whose length never changes, until `end`. */
  array(name: string): void;
  /** Opens a sequence that grows, until `end`. Returns how many items to name. */
  list(name: string, length: number, max?: number): number;
  end(): void;
  /** A list of objects. A restore that lengthens it needs `create`. */
  each<T>(name: string, items: T[], describe: (item: T, io: Io) => void, create?: () => T): void;
}

/** What `import` makes of a game's own replay file. */
export interface Imported {
  /** Its seed is 0 if left out. */
  tape: Omit<Tape, 'seed'> & { seed?: number };
  level?: string;
  levelHash?: string;
  gameVersion?: string;
  claim?: Record<string, unknown>;
  checkpoints?: Checkpoints;
}

export interface Game<World = any, R extends Ranges = any> {
  name: string;
  /** Change it whenever the same inputs could give another state. */
  version: string;
  /** Turns steps into playing time on a board: 60 by default. game.json overrides it. */
  stepsPerSecond?: number;
  /** Up to 256 whole numbers. Each starts at 0, so its range includes 0. */
  inputs: R;
  /** A text level arrives with LF line ends and no byte-order mark. `String(level)` is its text. */
  begin(level: Uint8Array, seed: number): World;
  step(world: World, input: Input<R>): unknown;
  state(world: World, io: Io): void;
  /** `state`, and the numbers that a board can rank by. */
  result(world: World): { state: Outcome | string; [channel: string]: number | boolean | string };
  /** The names of those numbers, if `result` cannot be called before there is a world to give it. */
  channels?: string[];
  /** True if writing every value of `state` over a new game restores a world completely. */
  restores?: boolean;
  /** Frees a world that the kit has finished with, such as one in WebAssembly's memory. */
  dispose?(world: World): void;
  /** Reads one of the game's own replay files. It throws to refuse it. */
  import?(file: string, data: Uint8Array): Imported;
}

/** Checks a description, and returns it. */
export function defineGame<World, R extends Ranges>(game: Game<World, R>): Game<World, R>;

/** Bad input, or a state that cannot be digested. `code` is a runner's, such as `bad_input`. */
export class KitError extends Error {
  constructor(code: string, message: string);
  code: string;
}

// ---- Recording

/** A level's file: its bytes, or its text. */
export type Level = Uint8Array | ArrayBuffer | string;

export interface Tape {
  seed: number;
  steps: number;
  tracks: Record<string, number[]>;
}

export interface Checkpoints {
  every: number;
  steps: number[];
  digests: string[];
  trail?: string;
  sections?: Record<string, string>;
}

export interface Result {
  state: Outcome;
  endStep: number | null;
  [channel: string]: number | boolean | string | null;
}

/** `JSON.stringify` makes a demo file of it. */
export interface Demo {
  format: 'runproof.demo';
  version: 1;
  game: string;
  gameVersion: string;
  level?: string;
  levelHash: string;
  platform?: string;
  buildStamp?: string;
  tape: Tape;
  checkpoints: Checkpoints;
  claim: Partial<Result>;
}

export interface RecordOptions {
  /** Labels for the demo: the level's name, and what desyncs are grouped by. */
  level?: string;
  platform?: string;
  buildStamp?: string;
  /** Steps between checkpoints: 60. */
  checkpointEvery?: number;
  /** The memory for the live state's history: 8 MiB. */
  historyBytes?: number;
}

export interface StepSnapshot {
  json: string;
  /** `replayed` if the history did not reach the step, so that the tape was played again. */
  source: 'live' | 'replayed';
}

export interface Recording<World = any, R extends Ranges = any> {
  /** The live world. `rewind` replaces it. */
  readonly world: World;
  readonly steps: number;
  /** Frozen once its `state` is not `playing`. */
  readonly result: Result;
  /** Plays and records a step. An input left out is 0. A bad one throws before anything is played. */
  step(input?: Partial<Record<keyof R, number | boolean>>): void;
  /** Goes back to just after `step`, by playing the tape that far in a new world. */
  rewind(step: number): void;
  /** As `rewind`, for a game that has put its own world back. Throws if that is not as it was. */
  cut(step: number, world?: World): void;
  demo(): Demo;
  /** The state after a step, where 0 is the start. */
  snapshot(step: number): StepSnapshot;
  /** Hands the world to the game's `dispose`. `demo` and `snapshot` still work. */
  dispose(): void;
}

/** Begins a new game, and records it. `seed` is a whole number from 0 to 4294967295. */
export function record<World, R extends Ranges>(
  game: Game<World, R>,
  level: Level,
  seed: number,
  options?: RecordOptions,
): Recording<World, R>;

export interface Playback<World = any> {
  readonly world: World;
  readonly steps: number;
  /** Plays the next step, or returns false at the tape's end. */
  step(): boolean;
  dispose(): void;
}

/** Plays a demo step by step, as for a ghost. Takes it parsed, or as uncompressed text or bytes. */
export function playback<World>(
  game: Game<World>,
  level: Level,
  demo: Demo | string | Uint8Array,
): Playback<World>;

export function levelHash(level: Level): string;

// ---- The self-check

export interface Finding {
  cause: 'nondeterminism' | 'outside_write';
  step: number;
  /** Null if the recording's history did not reach the step. */
  path: string | null;
  message: string;
}

/** Replays a recording, and returns where it first differs from the live game, or null. */
export function selfCheck(run: Recording): Finding | null;

// ---- The runner

export interface Runner {
  /** The line to write first. */
  readonly greeting: string;
  /** The line that answers a request's line. An exception of the game's `step` passes through. */
  answer(line: string): string;
}

/** A runner for an engine that owns the loop. In Node, `serve` does it all. */
export function createRunner(game: Game, readFile: (path: string) => Uint8Array): Runner;

// ---- The board client

/** Where unsent runs and the account outlive the program. Use one for each service. */
export interface ClientStorage {
  keys(): string[] | Promise<string[]>;
  get(key: string): string | null | Promise<string | null>;
  set(key: string, value: string): void | Promise<void>;
  remove(key: string): void | Promise<void>;
}

/** The keys of `localStorage`, or of another Web Storage, that begin with `prefix`. */
export function browserStorage(prefix: string, storage?: WebStorage): ClientStorage;

export interface WebStorage {
  readonly length: number;
  key(index: number): string | null;
  getItem(key: string): string | null;
  setItem(key: string, value: string): void;
  removeItem(key: string): void;
}

/** A refusal by the service, or with status 0 and the code `unreachable`, no answer. */
export class BoardError extends Error {
  constructor(status: number, code: string, message: string);
  status: number;
  code: string;
}

export interface Account {
  player: string;
  name: string;
  secret: string;
}

export interface TicketRequest {
  /** A board, or a series with one of its levels. */
  board?: string;
  series?: string;
  level?: string;
  /** For a guest, or with a key. Otherwise the account that is signed in plays. */
  player?: string;
  /** Lets the service refuse an old client before it plays. */
  gameVersion?: string;
}

export interface Ticket {
  ticket: string;
  seed: number;
  board?: string;
  series?: string;
  [member: string]: any;
}

/** The service's last word on a run. A refusal has `code` and `detail`. */
export interface Answer {
  status: number;
  id?: string;
  verdict?: 'verified' | 'diverged' | 'rejected';
  code?: string;
  [member: string]: any;
}

export interface KeptRun {
  key: string;
  ticket: Ticket;
  demo: Uint8Array;
  note?: any;
}

export interface Progress {
  run: KeptRun;
  /** `unsaved`: storage refused the run, which is being sent all the same. */
  state: 'unsaved' | 'retrying' | 'pending';
  error?: Error;
  waitMs?: number;
}

export interface SendOptions {
  /** Stops trying, and rejects. The run stays in storage for `resume`. */
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
}

type SnapshotOrNone = StepSnapshot | null | undefined;

export interface SubmitOptions extends SendOptions {
  /** Any JSON to keep with the run. */
  note?: any;
  /** For a demo that is not a `Recording`: its state after a step, if it diverges. */
  snapshot?(step: number): SnapshotOrNone | Promise<SnapshotOrNone>;
}

export interface ClientOptions {
  url: string;
  /** In a browser, `localStorage` by default. In Node, pass `fileStorage(folder)`. */
  storage?: ClientStorage;
  /** A backend's key, for tickets and reading. Never ship one in a game. */
  key?: string;
  /** The state of a diverged run whose recording was lost with a restart. */
  snapshot?(run: KeptRun, step: number): SnapshotOrNone | Promise<SnapshotOrNone>;
  fetch?: typeof fetch;
  sleep?(milliseconds: number, signal?: AbortSignal): Promise<void>;
}

export interface Entry {
  rank: number;
  player: string;
  name?: string;
  value: number;
  run: string;
  [member: string]: any;
}

export interface BoardQuery {
  limit?: number;
  /** A page's `next` or `previous`. */
  cursor?: string;
  around?: string;
  /** Only these players, with their true ranks. */
  players?: string[];
}

/** Only `submit` and `resume` try again by themselves. The rest reject with a BoardError. */
export interface BoardClient {
  /** The stored account, or else a new one. A Steam ticket always asks the service. */
  signIn(request: { name: string; steamTicket?: string }): Promise<Account>;
  account(): Promise<Account | null>;
  /** Forgets the account on this device. A device account cannot be had again. */
  signOut(): Promise<void>;
  me(): Promise<{ player: string; name: string }>;
  rename(name: string): Promise<{ player: string; name: string }>;
  /** Erases the account and its runs from the service. */
  erase(): Promise<void>;

  /** Starts a run's clock. Begin at once, from the ticket's `seed`. */
  ticket(request: TicketRequest): Promise<Ticket>;
  /** Stores the run, and sends it until it has a final answer. A refusal is an answer too. */
  submit(
    ticket: Ticket,
    run: Recording | Demo | Uint8Array | string,
    options?: SubmitOptions,
  ): Promise<Answer>;
  /** The runs that have no final answer yet. */
  kept(): Promise<KeptRun[]>;
  /** Sends those. Call it when the game starts. */
  resume(options?: SendOptions): Promise<{ run: KeptRun; answer: Answer }[]>;
  /** Gives up on a kept run. */
  discard(run: KeptRun): Promise<void>;

  /** A page of a board. A series' boards have names such as `main:tower:week`. */
  read(
    board: string,
    query?: BoardQuery,
  ): Promise<{ entries: Entry[]; next?: string; previous?: string; [member: string]: any }>;
  /** A player's entries on every board. */
  entries(player: string): Promise<{ entries: Entry[]; [member: string]: any }>;
  /** The demo of an entry's `run`, as it was submitted, if the board makes it public. */
  ghost(run: string): Promise<Uint8Array>;
}

export function boardClient(options: ClientOptions): BoardClient;
