// What the page makes of the embedded report.

interface NodeState {
  /** By port. */
  caches: string[];
  state: string;
  tokens: number;
  down: boolean;
}

interface Change extends NodeState {
  time: number;
  node: number;
  kind: "cache" | "move" | "misled move" | "fault begins" | "fault ends" | "link cut" | "link back";
  /** The port of a cache or link, the number of a rule, or the kind of a fault. */
  note: number;
  /** Its place among the steps of all runs. */
  order: number;
}

interface Message {
  from: number;
  to: number;
  /** The sender's port. On a ring, 1 is towards the successor. */
  side: number;
  entered: number;
  due: number;
  state: string;
  fate: "arrives" | "is lost" | "is garbled" | "is a copy" | "is still in flight" | "is discarded" | "collides";
  /** Its place among the steps, if sending it is one. */
  order?: number;
}

interface Detail {
  run: Run;
  from: number;
  to: number;
  start: NodeState[];
  changes: Change[];
  changesOf: Change[][];
  messages: Message[];
  /** By sender and port. */
  messagesOn: Message[][][];
  counts: { time: number; holders: number; truly: number; unsafe: number }[];
  holdings: PackedDetail["holdings"];
  cuts: Cut[];
}

interface Step {
  time: number;
  detail: Detail;
  change?: Change;
  sent?: Message;
  lost?: Message;
}

interface Recording {
  runs: Run[];
  details: Detail[][];
  steps: Step[];
  end: number;
}

/** Where a run is on the timeline's canvas. */
interface Panel {
  run: Run;
  details: Detail[];
  top: number;
  lanesTop: number;
  laneHeight: number;
  lanes: number;
  /** Of a large ring seen close up: the node in the first lane. Null if lanes cover the ring. */
  firstNode: number | null;
  countsTop: number;
  bottom: number;
}

interface Frame {
  from: number;
  to: number;
  left: number;
  width: number;
  panels: Panel[];
}

/** A node as the ring draws it. */
interface Card {
  node: number;
  state: string;
  tokens: number;
  down: boolean;
  waking?: boolean;
  active: boolean;
  lines: { text: string; stale: boolean; absent?: boolean; of?: number }[];
}

/** A link that is out. */
interface Cut {
  from: number;
  to: number;
  since: number;
  until: number;
}

/** What a drawing of the ring or network shows. */
interface Scene {
  cards: Card[];
  status: { text: string; alarm: boolean };
  flights: { message: Message; progress: number }[];
  /** The flights are then frames. */
  hasRadio?: boolean;
  cuts: Cut[];
  holders: number[];
}

/** A colour is the name of one in the style sheet. A path is written as in SVG. */
interface Pen {
  use(colour: string, alpha?: number): Pen;
  fillRect(x: number, y: number, width: number, height: number): void;
  fill(path: string): void;
  stroke(path: string): void;
  write(text: string, x: number, y: number, align: "left" | "center" | "right", weight?: number): void;
  within(x: number, y: number, width: number, height: number, draw: () => void): void;
}

type Cell = string | number | null;

interface Column<Row> {
  key: string;
  title: string;
  value: (row: Row) => Cell;
  text?(value: Cell): string;
}

interface List<Row> {
  /** Of one row. */
  name: string;
  /** Of its keys in the address. */
  prefix: string;
  columns: Column<Row>[];
  rows: Row[];
  firstOrder: string;
  jump: (row: Row) => void;
}

/** Its swatch is 12 high. */
interface LegendItem {
  text: string;
  width: number;
  swatch: () => SVGElement;
}

interface Figure {
  /** Of its files. */
  name: string;
  title: string;
  items?: LegendItem[];
  /** New ones at each call. */
  drawings: () => SVGElement[];
  table?: () => Cell[][];
}

interface Scale {
  marks: [value: number, text: string][];
  /** From 0 to 1. */
  place: (value: number) => number;
  isLog: boolean;
}

interface PlotAxis extends Scale {
  title: string;
  target?: number;
}

interface Point {
  x: number;
  y: number;
  xRange?: number[];
  yRange?: number[];
  hollow?: boolean;
  /** Beside it, if there is room. */
  name?: string;
  /** The signs of its verdict and caution. */
  label?: string;
  /** In its tip. */
  text: string;
  cell?: number;
  pick?: () => void;
}

interface Plot {
  title: string;
  width: number;
  height?: number;
  across: PlotAxis;
  up: PlotAxis;
  series: Point[][];
  /** Faint lines behind them. */
  others?: Point[][];
  joined: boolean;
  /** Lines alone, with no mark at each point. */
  bare?: boolean;
}

/** The cells of a sweep that one panel shows, by their places on its two axes. */
interface Facet {
  title: string;
  at: (x: number, y: number) => { cell: number; label: string; text: string; pick: () => void };
}
