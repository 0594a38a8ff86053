// Where values are: in the game, or in the page, as a call's arguments and results are.

/** @implements {Place} */
class GamePlace {
  /**
   * @param {Sheet} sheet
   * @param {string} path
   */
  constructor(sheet, path) {
    this.sheet = sheet;
    this.path = path;
  }

  /** @param {string} name */
  member(name) { return new GamePlace(this.sheet, `${this.path}.${name}`); }

  /** @param {number | string} key an index, or a map's key as JSON */
  element(key) { return new GamePlace(this.sheet, `${this.path}[${key}]`); }

  /** @type {Place["watch"]} */
  watch(element, options, receive) {
    this.sheet.watch(
        {element, receive, request: () => ({op: "get", path: this.path, ...options()})});
  }

  /** @param {unknown} value */
  write(value, record = newRecord()) {
    return this.sheet.send({op: "set", path: this.path, value, record});
  }

  /**
   * @param {number | bigint} by
   * @param {string} record
   */
  nudge(by, record) { return this.sheet.send({op: "nudge", path: this.path, by, record}); }

  /**
   * A drag that changed nothing has no entry to take back.
   * @param {string} record
   */
  async cancel(record) {
    const outcome = await this.sheet.send({op: "undo", cancel: record});
    return outcome.error?.code === "not_found" ? {} : outcome;
  }
}

/** @implements {Place} */
class PagePlace {
  /**
   * @param {Sheet} sheet
   * @param {() => any} holder gives the object or array that has the value
   * @param {number | string} key
   * @param {(name: string) => Promise<Outcome>} [checkMember] asks the game about a whole argument
   */
  constructor(sheet, holder, key, checkMember) {
    this.checkMember = checkMember;
    /** @type {(() => Promise<Outcome>) | undefined} */
    this.checkArgument = undefined;
    this.sheet = sheet;
    this.holder = holder;
    this.key = key;
    this.path = "";
  }

  read() { return this.holder()?.[this.key]; }

  /** @param {string} name */
  member(name) {
    const {checkMember, checkArgument} = this,
                        part = new PagePlace(this.sheet, () => this.read(), name);
    part.checkArgument = checkMember ? () => checkMember(name) : checkArgument;
    return part;
  }

  /** @param {number | string} key */
  element(key) {
    const value = this.read();
    const index = value.keys instanceof Array ? value.keys.map(encode).indexOf(key) : key;
    const part = new PagePlace(this.sheet, () => this.read().items ?? this.read(), index);
    part.checkArgument = this.checkArgument;
    return part;
  }

  /** @type {Place["watch"]} */
  watch(element, options, receive) {
    this.sheet.redraws.set(() => {
      const value = this.read(), {offset = 0, limit = Infinity} = options();
      const page = (/** @type {unknown[] | undefined} */ all) => all?.slice(offset, offset + limit);
      if (Array.isArray(value)) return receive({result: {value: page(value)}});
      if (!Array.isArray(value?.items) || !("count" in value)) return receive({result: {value}});
      receive({result: {value: {...value, items: page(value.items), keys: page(value.keys)}}});
    }, element);
    this.sheet.connection.hurry();
  }

  /** @param {any} value */
  async write(value) {
    this.holder()[this.key] = value?.constructor === Object ? {...this.read(), ...value} : value;
    this.sheet.redraw();
    return this.checkArgument?.() ?? {};
  }

  /**
   * Tells what would come of writing a value.
   * @param {unknown} value
   */
  check(value) {
    const old = this.read();
    this.holder()[this.key] = value;
    const outcome = this.checkArgument?.();
    this.holder()[this.key] = old;
    return outcome;
  }

  /** @type {Place["cancel"]} */
  cancel(_, start) { return this.write(start); }
}
