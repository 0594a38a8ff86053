// Talks to the game. One request is under way at a time, with its writes before its reads, so no
// reply can overtake another, or tell of a time before a write that has been answered.

const TURN_MS = 100;
const PATIENCE_MS = 1500;
const RETRY_MS = 1000;
const MAX_BATCH = 256;

/** @typedef {"live" | "waiting" | "gone" | "refused"} State */

/**
 * @typedef {object} Listener
 * @property {() => Watch[]} watches
 * @property {(state: State, reason: string) => void} state
 * @property {(database: Database) => void} types called when they have changed
 * @property {() => void} restarted called when another run of the game has answered
 * @property {(change: () => void) => void} show calls `change`, which shows what was read
 * @property {() => void} turned called after each turn's replies
 */

class Trouble extends Error {
  /**
   * @param {State} state
   * @param {string} message
   */
  constructor(state, message) {
    super(message);
    this.state = state;
  }
}

class Connection {
  /** @param {Listener} listener */
  constructor(listener) {
    this.listener = listener;
    this.token = "";
    this.database = new Database({types: {}, functions: []});
    /** @type {unknown} */
    this.generation = undefined;
    /** @type {{request: Record<string, unknown>, answer: ((outcome: Outcome) => void)[]}[]} */
    this.commands = [];
    this.life = "";   // It names this run of the game.
    this.takings = 0; // It counts the commands that may take an element out.
    this.hurried = false;
    this.wake = () => {};
  }

  /** Takes the next turn at once. */
  hurry() {
    this.hurried = true;
    this.wake();
  }

  /**
   * Of writes to one path that wait in a row, as a drag's do, only the last is sent.
   * @param {Record<string, unknown>} request
   * @returns {Promise<Outcome>}
   */
  send(request) {
    if (request.op === "remove" || request.op === "undo") this.takings++;
    return new Promise(resolve => {
      const last = this.commands[this.commands.length - 1];
      const whole = typeof request.value !== "object" || request.value instanceof Literal;
      if (whole && request.op === "set" && last?.request.op === "set" &&
          last.request.path === request.path && last.request.record === request.record) {
        last.request = request;
        last.answer.push(resolve);
      } else {
        this.commands.push({request, answer: [resolve]});
      }
      this.hurry();
    });
  }

  async run() {
    for (;;) {
      this.hurried = false;
      const rest = await this.attempt() ? TURN_MS : RETRY_MS;
      if (this.hurried) continue;
      await new Promise(resolve => {
        this.wake = () => resolve(null);
        if (!document.hidden) setTimeout(resolve, rest);
      });
    }
  }

  /** Takes one turn, answers its commands come what may, and tells whether all went well. */
  async attempt() {
    const commands = this.commands.splice(0, MAX_BATCH);
    /** @type {Outcome[]} */
    let outcomes = [], reason = "";
    try {
      outcomes = await this.turn(commands.map(command => command.request));
      while (this.generation === undefined) {
        await this.loadTypes();
        await this.turn([]);
      }
      this.listener.state("live", "");
      this.listener.turned();
    } catch (error) {
      if (error instanceof Trouble)
        this.listener.state(error.state, error.message);
      else
        console.error(error);
      reason = /** @type {Error} */ (error).message;
      commands.push(...this.commands.splice(0));
    }
    const lost = {error: {code: "lost", message: reason}};
    commands.forEach(({answer}, i) => answer.forEach(resolve => resolve(outcomes[i] ?? lost)));
    return !reason;
  }

  /**
   * Sends the commands and the reads that are due, and returns what came of the commands.
   * @param {object[]} commands
   */
  async turn(commands) {
    const now = performance.now();
    const watches = this.listener.watches().filter(watch => (watch.due ?? 0) <= now);
    const asked = watches.map(watch => encode(watch.request()));
    const requests = [...commands.map(encode), ...asked];
    /** @type {Outcome[]} */
    const outcomes = [];
    do {
      const batch = requests.slice(outcomes.length, outcomes.length + MAX_BATCH);
      const {generation, result} = await this.fetch("api/batch", `[${batch.join()}]`);
      if (generation !== this.generation) this.generation = undefined;
      // A heavy batch stops early, so as not to hold up the frame.
      outcomes.push(...result.filter((/** @type {Outcome} */ {error}, /** @type {number} */ i) =>
                                         !i || error?.code !== "unavailable"));
    } while (outcomes.length < requests.length);

    const reads = outcomes.splice(commands.length);
    if (this.generation === undefined) return outcomes; // The page does not know these types yet.
    this.listener.show(() => watches.forEach((watch, i) => {
      if (encode(watch.request()) !== asked[i]) return; // The user has moved on.
      watch.due = now + (watch.period ?? 0);
      watch.receive(reads[i]);
    }));
    return outcomes;
  }

  async loadTypes() {
    const {generation, result} = await this.fetch("api/types");
    const database = new Database(result), restarted = this.life !== "" && this.life !== result.run;
    this.life = result.run;
    this.generation = generation;
    if (restarted) this.listener.restarted();
    if (restarted || database.text !== this.database.text)
      this.listener.types(this.database = database);
  }

  /**
   * Waits for as long as it takes: a game at a breakpoint answers when it goes on.
   * @param {string} route
   * @param {string} [body]
   */
  async fetch(route, body) {
    if (!this.token) throw new Trouble("refused", `This address has no token. ${WHERE_TOKEN_IS}`);
    if (!/^[!-~]+$/.test(this.token)) throw troubleOf({code: "unauthorized", message: ""});
    const slow = setTimeout(() => this.listener.state("waiting", NOT_POLLING), PATIENCE_MS);
    const headers = {Authorization: `Bearer ${this.token}`};
    const reply =
        await fetch(route, {method: body ? "POST" : "GET", headers, body, cache: "no-store"})
            .then(response => response.text())
            .then(decode)
            .catch(() => null);
    clearTimeout(slow);
    if (!reply) throw new Trouble("gone", GAME_GONE);
    if (reply.error) throw troubleOf(reply.error);
    return reply;
  }
}

const WHERE_TOKEN_IS = "Open the whole address that the game printed, with its #token=….";
const GAME_GONE = "The game has gone away. This page goes on if it returns at the same address.";
const NOT_POLLING = "The game is not answering. It may be loading, or stopped in a debugger.";

/** @param {{code: string, message: string}} error of a whole request */
function troubleOf({code, message}) {
  if (code === "unauthorized") {
    return new Trouble("refused", `The token is wrong, or from an earlier run. ${WHERE_TOKEN_IS}`);
  }
  return new Trouble(code === "forbidden" ? "refused" : "waiting", `The game says: ${message}`);
}
