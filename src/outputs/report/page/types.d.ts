// What the page makes of the embedded report.

interface NodeState {
  node: number;
  /** Among the node's changes, or -1 at the start. */
  place: number;
  state: string;
  mark: number;
  tokens: number;
  down: boolean;
}

interface Change extends NodeState {
  time: number;
  /** How many nodes are unsafe after it. */
  unsafe: number;
  kind: "cache" | "move" | "misled move" | "fault begins" | "fault ends" | "link cut" | "link back" | "reading";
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
  fate:
    | "arrives"
    | "is lost"
    | "is garbled"
    | "is a copy"
    | "is still in flight"
    | "is discarded"
    | "collides"
    | "is lost at a node that is down";
  /** Its place among the steps, if sending it is one. */
  order?: number;
}

interface Detail {
  run: Run;
  from: number;
  to: number;
  start: NodeState[];
  unsafe: number;
  /** By node and port: what the cache held, from which of the node's changes on. */
  caches: { place: number; state: string }[][][];
  changes: Change[];
  changesOf: Change[][];
  messages: Message[];
  /** By sender and port. */
  messagesOn: Message[][][];
  counts: { time: number; holders: number; truly: number; unsafe: number }[];
  holdings: Holding[];
}

type Holding = PackedDetail["holdings"][number];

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
  asked?: [from: number, to: number];
}

interface PlacedLane extends Lane {
  top: number;
  height: number;
}

/** Where a run is on the timeline's canvas. */
interface Panel {
  run: Run;
  details: Detail[];
  top: number;
  lanesTop: number;
  lanes: PlacedLane[];
  /** A node has a lane in each of its zones, and may have none in a close view of a large network. */
  lanesOf: (node: number) => PlacedLane[];
  /** The lanes are those of a few nodes, and not those of the overview. */
  isSplit: boolean;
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
  /** Its class of states. */
  mark?: number;
  active: boolean;
  lines: { text: string; stale: boolean; absent?: boolean; of?: number }[];
}

/** A link that is out. */
interface Cut {
  from: number;
  to: number;
}

/** Where a site's nodes and their names go in a drawing. */
interface SiteLayout {
  points: number[][];
  radius: number;
  /** By node. One is missing where there is no room. */
  labels: ({ x: number; y: number; angle: number } | undefined)[];
  box: { left: number; top: number; right: number; bottom: number };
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
  /** The zones with no holder, if the holders are known. */
  unheld?: number[];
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
  /** How the page shows it, where that differs from the saved table. */
  shown?: { title: string; text(value: Cell): string };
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
  /** One above each drawing, in a saved file. */
  captions?: string[];
  table?: () => Cell[][];
}

interface Scale {
  marks: [value: number, text: string][];
  /** From 0 to 1. */
  place: (value: number) => number;
  isLog: boolean;
  /** Whether the value has a true place on it. */
  shows?: (value: number) => boolean;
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
  /** No other is better by both metrics. */
  unbeaten?: boolean;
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
