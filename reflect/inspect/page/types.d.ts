// What the page's files hand to each other. The first part follows docs/inspector-api.md.

type TypeUse = string|Type;

interface Attributes {
  range?: [number|string, number|string];
  step?: number;
  label?: string;
  group?: string;
  color?: true;
  normalized?: true;
  hidden?: true;
  owned?: true|string;
  flags?: true;
  open?: true;
  out?: true;
  inout?: true;
  nullable?: true;
  destroys?: true;
  len?: string|number;
  tag?: string;
  when?: (number|string)[];
  net_transient?: true;
  meta?: Record<string, string|number>;
}

interface Type {
  kind: string;
  name?: string; // its key in the database, which the page adds
  size?: number;
  doc?: string;
  attributes?: Attributes;
  base?: string;
  fields?: Field[];
  constants?: {name: string, value: number|string, doc: string, attributes: Attributes}[];
  target?: TypeUse;
  const ?: boolean;
  element?: TypeUse;
  count?: number;
  list?: List;     // of a C++ container
  owned?: boolean; // of a smart pointer
}

interface List {
  element: TypeUse;
  key?: TypeUse;
  insert?: boolean;
  remove?: boolean;
}

interface Field {
  name: string;
  type: TypeUse;
  doc?: string;
  attributes?: Attributes;
  writable?: boolean;
  bits?: number;
  list?: List;
}

interface Types {
  types: Record<string, Type>;
  functions: Exposed[];
  globals?: (Field&{module: string})[];
  properties?: (Field&{owner: string})[];
  pause?: boolean;
  mods?: boolean;
}

interface HistoryEntry {
  op: string;
  object: string;
  part: string;
  element?: string;
  before?: unknown;
  after?: unknown;
  lossy?: true;
  kept?: true;
  problem?: string;
}

interface ModSetting {
  name: string;
  description: string;
  type: string;
  value: string;
  default: string;
  min?: number;
  max?: number;
  choices: string[];
}

interface Mod {
  name: string;
  version: string;
  state: string;
  reason: string;
  traceback: string;
  warnings: string;
  seconds: number;
  memory: number;
  settings: ModSetting[];
}

interface Exposed {
  name: string;
  doc: string;
  attributes: Attributes;
  result: TypeUse;
  params: Field[];
}

/** A link, or an entry of the object list. */
interface Link {
  id?: string;
  type: string;
  name?: string;
  serial?: number|string;
  path?: string;
  depth?: number;
  gone?: boolean; // from the object list, which holds its row
  life?: string;  // of the game in which the page last saw it
}

interface Outcome {
  result?: any;
  error?: {code: string, message: string};
}

/** A read that is repeated for as long as `element` is shown. */
interface Watch {
  element: Element;
  request(): object;
  receive(outcome: Outcome): void;
  period?: number; // in milliseconds; by default, every turn
  due?: number;    // absent until it has had an answer
}

interface ReadOptions {
  depth?: number;
  offset?: number;
  limit?: number;
}

/** Where a value is: in the game, or in the page. */
interface Place {
  path: string;
  member(name: string): Place;
  element(key: number|string): Place;
  watch(element: Element, options: () => ReadOptions, receive: Watch["receive"]): void;
  write(value: unknown, record?: string): Promise<Outcome>;
  /** Takes back the writes of a drag, which started from `start`. */
  cancel(record: string, start: unknown): Promise<Outcome>;
}

/** A value's place, and all that decides how it is shown. */
interface Slot {
  sheet: Sheet;
  place: Place;
  key: string; // the same in every object of a type, to remember folds and the focus by
  name: string;
  label: string;
  doc: string;
  type: Type;
  attributes: Attributes;
  readonly: boolean;
  depth: number;
  bits?: number;
  list?: List;
  component?: boolean;
}

interface Widget {
  element: Element;
  pin?: Element;
  show(value: any): void;
}

/** What the built-in widgets may do besides writing. */
interface WidgetTools {
  newest(): unknown;
  nudge(by: number|bigint): void; // adds to a number in the game
  check(value: unknown): void;    // shows why an argument would be refused
}

/** Makes a widget, which writes by calling `set`. */
type WidgetMaker = (slot: Slot, set: (value: unknown) => void, tools: WidgetTools) => Widget;
