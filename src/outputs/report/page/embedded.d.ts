// What gapsim embeds in the page. Times are whole nanoseconds; a state is a place in `Run.states`.

/** The same in every report. Each is explained where the program defines it. */
interface Constants {
  ramps: Record<"harm" | "good", number[]>;
  seriesCount: number;
  /** Names in the style sheet, in the order of `Run.intervalNames`. */
  intervalColours: string[];
  darkShare: number;
  logarithmicRatio: number;
  headroom: number;
  openIntervalRoom: number;
  mostLanes: number;
  mostBriefIntervals: number;
  mostFaultsMarked: number;
  mostCautions: number;
  mostCurvesNamed: number;
  outcomeKey: string;
  outcomeSigns: Record<"met" | "missed" | "undecided", string>;
  plainNumbers: { from: number; below: number };
  year: number;
  leastDailyTime: number;
  timeUnits: { name: string; size: number; from: number }[];
  glossary: Record<string, string>;
}

interface Report {
  version: string;
  /** Where the paths in commands start from. */
  folder: string;
  runs: Run[];
  convergences: Convergence[];
  sweep?: Sweep;
  check?: Check;
  /** The time whose messages the user asked to keep. */
  asked?: [from: number, to: number];
}

/** The terminal summary. */
interface Summary {
  title: string;
  label: string;
  outcome: string;
  headline: string;
  verdict: string;
  notes: string[];
  warnings: string[];
  findings: [label: string, text: string][];
  setting: [label: string, text: string][];
  /** The scenario's faults in words. Empty if it lists none. */
  failures: string;
  /** It is of real devices' logs, so the scenario's device and faults were not assumed. */
  isJudged?: boolean;
  scenario: string;
  command: string;
}

interface Declaration {
  name: string;
  primer: string;
  variables: string[];
  rules: string[];
  tokens: string[];
  /** What the lanes show: the tokens, or else classes of states. */
  marks: string[];
  /** What is counted below the lanes. */
  level: "holders" | "unsafe" | "stale_caches";
  hasSafe: boolean;
  /** Holders take time to see, which is blind time too. */
  wakes?: boolean;
  bothWays: boolean;
  /** Empty unless zones were given, and there are tokens. */
  zones: { name: string; nodes: number[] }[];
  site: Site | null;
}

/** A row of the timeline. It shows some nodes, or else heads the rows of a group. */
interface Lane {
  nodes: number[];
  heading: string;
  /** Those whose blind intervals a heading shows. */
  zones: number[];
  /** The longest of them, of `blindCount`. */
  blind: [from: number, length: number, zone: number][];
  blindCount: number;
}

/** A network that is no plain ring. Its lists are empty if it is too large for the page. */
interface Site {
  names: string[];
  neighbours: number[][];
  positions: number[][];
  /** The node at each stop, for a ring algorithm. */
  tour: number[];
}

interface Run {
  summary: Summary;
  algorithm: Declaration;
  nodes: number;
  duration: number;
  meanDelay: number;
  scripted: boolean;
  /** Some link holds several messages. */
  queues: boolean;
  hasRadio: boolean;
  /** Otherwise the page was built from stored tables. */
  replayed: boolean;
  /**
   * The whole run in equal columns. `shares[lane][token][column]` is a percentage, which for a heading is of blind
   * time. `waking` lists columns.
   */
  overview: { shares: number[][][]; fewest: number[]; most: number[]; waking: number[]; nodesALane: number };
  /** Empty without zones. Each lane then has the next `nodesALane` nodes. */
  groupedLanes: Lane[];
  /** By zone. */
  zoneTimes: [gap: number, blind: number, longest: number, longestFrom: number][];
  /** The longest, in the order of time. `zones` has the first few of those that had no holder. */
  gaps: [
    from: number,
    length: number,
    last: number | null,
    next: number | null,
    cause: number,
    zoneCount?: number,
    zones?: number[],
  ][];
  gapCount: number;
  causes: string[];
  causeTotals: [cause: string, count: number, time: number][];
  gapLengths: [atLeast: number, below: number, count: number][];
  holding: [firstNode: number, lastNode: number, share: number][];
  /** Those with the longest recovery, in the order of time. */
  faults: [from: number, to: number, kind: string, target: string, recovery: number | null, blind: number | null][];
  faultCount: number;
  hasTimeout: boolean;
  /** The longest of each kind. `kind` is a place in `intervalNames`. */
  intervals: [node: number, kind: number, from: number, to: number][];
  intervalNames: string[];
  batteries: {
    /** Those that fell lowest first. */
    curves: { node: number; lowest: string; samples: [time: number, percent: number][] }[];
    axisTitle: string;
    notes: string[];
  };
  states: string[];
  /** The place of each among the `marks`, if there are no tokens. */
  stateMarks: number[];
  /** Four numbers for each that touches a stretch: wait, node, token and length. */
  holdings: number[];
  /** The whole run, or parts of it if it has too many holdings. None if all are in `details`. */
  heldStretches: [from: number, to: number][];
  cuts: [from: number, to: number, since: number, until: number][];
  details: PackedDetail[];
}

/** A part of the run with everything in it. `wait` is the time since the row before, or since `from`. */
interface PackedDetail {
  from: number;
  to: number;
  unsafe: number;
  start: [...PackedNode, ...caches: number[]][];
  /** `written` has a port and a state for each cache that changed. */
  changes: [
    wait: number,
    node: number,
    kind: number,
    note: number,
    unsafe: number,
    ...PackedNode,
    ...written: number[],
  ][];
  messages: [wait: number, link: number, delay: number, state: number, fate: number][];
  counts: [wait: number, holders: number, truly: number, unsafe: number][];

  holdings: [node: number, token: number, from: number, length: number][];
}

type PackedNode = [self: number, tokens: number, down: number];

interface Convergence {
  summary: Summary;
  enabled: [steps: number, nodes: number][];
}

interface Check {
  title: string;
  outcome: "holds" | "fails" | "undecided" | "outdated";
  text: string;
  command: string;
  algorithm: Declaration;
  /** For message passing: event i happens at i ms of `runs[0]`. */
  story: string[];
  /** The story ends as it began. */
  isLoop: boolean;
  witnesses: Witness[];
}

/** An execution in the state-reading model. */
interface Witness {
  title: string;
  algorithm: Declaration;
  rows: {
    cells: [state: string, tokens: number, enabled: number[]][];
    legitimate: boolean;
    moves: [node: number, rule: number][];
  }[];
}

/** A sweep's decision, in whole sentences. */
interface Sheet {
  headline: string;
  reason: string;
  evidence: { target: string; outcome: "met" | "missed" | "undecided"; text: string }[];
  basis: string;
  cautions: string[];
  assumed: [label: string, text: string][];
}

interface Sweep {
  title: string;
  effort: string;
  scenario: string;
  command: string;
  missing: number;
  warnings: string[];
  metric: string;
  /** The sentences that name the best setting. Empty without a target. */
  decision: string;
  /** The metric to weigh against `metric`, if the scenario names one. */
  against: string;
  targets: { metric: string; value: number }[];
  /** All of them, in one phrase. */
  targetWords: string;
  sheet: Sheet | null;
  /** The cell that the decision names. */
  best: number | null;
  axes: Axis[];
  /** With the last axis fastest. `command` lacks only its seed. */
  cells: {
    runs: number;
    failed: number;
    unstabilized: number;
    outcome: "met" | "missed" | "undecided" | null;
    cautions: string[];
    /** What the bound on a time assumes of a gap that no run met. */
    longestGap: string;
    failure: { seed: number; reason: string } | null;
    /** A hash of its settings. */
    id: string;
    command: string;
  }[];
  metrics: Metric[];
}

interface Axis {
  key: string;
  labels: string[];
  /** Empty unless every value is a quantity. */
  numbers: number[];
  spansDecades: boolean;
}

interface Metric {
  name: string;
  label: string;
  rare: boolean;
  moreIsBetter: boolean;
  /** In seconds. */
  isTime: boolean;
  /** A share of time. */
  ofTime: boolean;
  cells: [mean: number | null, low: number | null, high: number | null, worstSeed: number | null][];
}
