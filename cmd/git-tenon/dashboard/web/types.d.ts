// What the server sends, as far as the pages use it.

interface Page {
  title(): string;
  view(parts: string[]): import("./lib/dom.js").Child;
  /** Called when the repository has changed. */
  refresh(): Promise<unknown>;
  /** Called every second, for what changes by itself. */
  tick?(): Promise<unknown>;
}

interface Session { project: string; agent: boolean; pulse: string }
interface Fault { code: string; message: string; hint: string }
interface Blocker extends Fault { command?: string }
interface Rendered { path: string; front: string; html: string }

interface StepSummary { id: string; label: string; gate: string; prompt?: string; visit?: number; round?: number; max_rounds?: number }
interface Lane { workflow: string; track: string; label: string; steps: StepSummary[] }
interface Card {
  change: string; id: string; title: string; workflow: string; track: string; branch: string;
  state: string; step: string; author: string; since: string; review?: string;
}
interface Board { lanes: Lane[]; cards: Card[] }

interface Status {
  change: string; id: string; title?: string; workflow: string; track: string | null; branch: string; base: string; state: string;
  step: StepSummary;
  steps: (StepSummary & { state: string })[];
  fields: Record<string, string>;
  dependencies: string[];
  blockers: Blocker[];
  next: string[];
  notices: string[];
  skills?: { id: string; state: string }[];
}
interface PlanStep { id: string; label: string; gate: string; test?: string; transitions?: { event: string; to: string }[] }
interface Exit { event: string; to: string; kind: string }
interface Review { kind: string; event: string; actor: string; time: string; comment: string; lapsed: string }
interface FileSet { kind: string; visit: number; step: string; entered?: string; event: string; count: number }
interface SetFile { index: number; path: string; status: string; skill: string | null }
interface FilePage { files: SetFile[]; next: number }
interface Dossier {
  view: string;
  status: Status;
  plan: { steps: PlanStep[] };
  started: { actor: string; time: string };
  content: string;
  exits: Exit[];
  reviews: Review[];
  sets: FileSet[];
  documents: { path: string; input: boolean; read: boolean }[];
}
interface Moment { type: string; actor: string; time: string; summary: string; comment: string }

type Path = (string | number)[];
interface Edit { op: "set" | "insert" | "remove" | "move"; path: Path; to?: Path; value?: unknown }
interface Problem { file: string; line: number; column: number; message: string }
interface Draft { name: string; text: string; base: string }
interface DraftView extends Draft {
  path: string;
  origin: string;
  /** Whatever the YAML holds, valid or not. Null if it is no YAML. */
  tree: any;
  lines: Record<string, [number, number]>;
  problems: Problem[];
  edited: boolean;
  diff: string;
  outdated: boolean;
}
interface WorkflowInfo { name: string; description: string; source: string; path: string; tracks: string[]; valid: boolean }
interface GuardType { name: string; doc: string; keys: string[] }
interface Workbench { workflows: WorkflowInfo[]; guards: GuardType[]; actions: string[] }
interface Skill { id: string; description: string; file: string }

interface ChainInfo { name: string; description: string; file: string; steps: number; valid: boolean; problems: Problem[] }
interface ChainStep { name: string; kind: string; ref: string; required: boolean; pass_output: boolean; output: string; timeout_s: number; origin: number }
interface ChainDraft { name: string; description: string; steps: ChainStep[]; file: string; version: string }
interface Command { script: string; dir?: string; env?: string[]; instructions?: string; source?: string }
interface ChainList { chains: ChainInfo[]; held: (Command & { id: string })[] }
interface RunStep { name: string; kind: string; status: string; depth: number; mode: string; reason?: string; hint?: string; rule?: string; output?: string; duration_ms?: number }
interface Run { status: string; steps: RunStep[]; output: string; asking: { id: string; command: Command; reason: string } | null; failure: Fault | null }

interface Queued { change: string; id: string; step: string; state: string; reason?: string; next?: string; queued_at?: string; attempt?: number; turn?: number }
interface Tally { gates_passed: number; gates_failed: number; rework_rounds: number }
interface StepFigures extends Tally { workflow: string; track?: string; step: string; visits: number; mean_seconds: number }
interface Figures extends Tally { active: number; ended: number; mean_time_to_resolution_seconds: number | null; steps: StepFigures[] }

interface Names { count: number; first?: string[] }
interface SuiteResult { duration_ms: number; passed?: number; skipped?: number; failed?: Names; flaky?: Names; coverage?: Record<string, { covered: number; total: number }> }
interface TestStatus {
  step: string; level: string; blockers: Blocker[]; notices: string[];
  suites: { suite: string; label?: string; class: string; needed: boolean; reason: string; state: string; result: SuiteResult | null }[];
  tests: { test: string; label: string; required: boolean; state: string; metrics: Record<string, number> | null }[];
}

interface JournalEntry { author: string; time: string; text?: string; story?: string; rationale?: string; impact?: string }
interface Journal {
  folder: string; severity?: string; issue?: string;
  stories: { key: string; title: string; status: string; assignee: string; done: boolean }[] | null;
  blockers: JournalEntry[] | null; decisions: JournalEntry[] | null; learnings: JournalEntry[] | null; comments: JournalEntry[] | null; updates: JournalEntry[] | null;
  gates: { gate_id: string; result: string; timestamp: string; details: { by: string; event: string; unmet?: string[] } }[] | null;
  milestones: { name: string; time: string; note?: string }[] | null;
  documents: Rendered[];
}
