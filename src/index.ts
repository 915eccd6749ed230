/// <reference types="node" preserve="true" />
/// <reference lib="dom" preserve="true" />

export { z } from "zod";
export type { LabelledResponse } from "./actions/anchors.ts";
export type { Artifact, ArtifactOptions } from "./actions/artifacts.ts";
export { type AuditOptions, audit } from "./actions/audit.ts";
export { type CalibrateOptions, type Calibration, calibrate } from "./actions/calibrate.ts";
export { type CheckServerOptions, checkServer, type ServerReport } from "./actions/check-server.ts";
export { doctor } from "./actions/doctor.ts";
export {
  type Evolution,
  type EvolveOptions,
  evolve,
  type RewardVersionsOptions,
  rewardVersions,
  rollBack,
} from "./actions/evolve.ts";
export { type ExportOptions, type ExportResult, exportData } from "./actions/export.ts";
export { type GenerateOptions, generate } from "./actions/generate.ts";
export { type MonitorOptions, monitor, type RunMonitoring } from "./actions/monitor.ts";
export { type NewFiles, type NewOptions, newEnvironment } from "./actions/new.ts";
export { type Played, type PlayOptions, play } from "./actions/play.ts";
export { type PageChecks, type PageReport, type ProbeOptions, probe } from "./actions/probe.ts";
export { type Quantization, type QuantizeOptions, quantize } from "./actions/quantize.ts";
export { type ReportOptions, report } from "./actions/report.ts";
export type { RewardVersion } from "./actions/reward-history.ts";
export { type RunOptions, type RunResult, run } from "./actions/run.ts";
export { type ScoreOptions, score, scoreToRun, type TaskResponse } from "./actions/score.ts";
export {
  type BuildOptions,
  type BuiltTask,
  buildSkillTask,
  checkSkillTask,
  type SkillCheckOptions,
} from "./actions/skill-build.ts";
export { type Contrast, type ContrastOptions, contrast } from "./actions/skill-contrast.ts";
export { type Imported, importHarbor } from "./actions/skill-harbor.ts";
export { readSkills, type SkillSummary } from "./actions/skill-read.ts";
export { checkSlides, renderSlide, type SlideFormat, type SlideReport } from "./actions/slide.ts";
export { type SkinOptions, type SynthOptions, type SynthResult, synthSkins, synthWorlds } from "./actions/synth.ts";
export { type WorkerOptions, worker } from "./actions/worker.ts";
export type { Certificate, Check } from "./audit/certificate.ts";
export { type AnswerType, findAnswer, findJson, isSameAnswer, parseNumber } from "./core/answer.ts";
export type { OnProgress } from "./core/concurrency.ts";
export type {
  Draw,
  Environment,
  EnvironmentCheck,
  Episode,
  OptionSpec,
  Partner,
  Policy,
  ScriptedPolicy,
  ShownPlay,
  Step,
  TaskContent,
  View,
} from "./core/environment.ts";
export { InputError, RejectedDraw, StopError, WaitingError } from "./core/errors.ts";
export type { Exhibit, Mark } from "./core/exhibit.ts";
export {
  type AssistantMessage,
  type Message,
  type Reply,
  say,
  type Tool,
  type ToolCall,
  type Usage,
} from "./core/messages.ts";
export type { Model, ModelRequest } from "./core/model.ts";
export type { Measure, MeasureInput, Measurement, RewardGraph, RewardNode, Trace } from "./core/reward.ts";
export type { Rng } from "./core/rng.ts";
export type { Ending, Limit, Rollout } from "./core/rollout.ts";
export type { Split, Task } from "./core/task.ts";
export {
  callTool,
  defineTool,
  describeTools,
  type Toolbox,
  ToolError,
  type ToolHandler,
  toolCall,
} from "./core/tools.ts";
export type { Dataset as CourseDataset, DatasetOptions as CourseDatasetOptions } from "./course/dataset/index.ts";
export type { CourseReport } from "./course/dataset/suite.ts";
export type { EditOptions, EditResult, Undone } from "./course/edit/edit.ts";
export type { Editor, EditorOptions } from "./course/edit/server.ts";
export {
  courseDataset,
  courseReport,
  courseSuite,
  editArtifact,
  indexScaffolds,
  makeCourse,
  serveEditor,
  undoEdit,
} from "./course/index.ts";
export type { BriefInput, LessonInput } from "./course/make/brief.ts";
export type { MadeScene, MakeOptions, MakeResult } from "./course/make/index.ts";
export type { IndexOptions, IndexResult } from "./course/scaffold/indexing.ts";
export { type DatasetDefinition, datasetEnvironment } from "./envs/dataset/define.ts";
export { defineEnvironment, type EnvironmentDefinition } from "./envs/define.ts";
export { defineHistory, type HistoryDefinition, NONE } from "./envs/history/define.ts";
export { defineMechanism, type MechanismDefinition, type MechanismParams } from "./envs/mechanism/define.ts";
export { listEnvironments, loadEnvironments } from "./envs/registry.ts";
export { createModel } from "./models/model.ts";
export type { ModelSettings } from "./models/settings.ts";
export type { Report } from "./rollout/report/report.ts";
export { advantages } from "./rollout/statistics.ts";
export { readRollouts } from "./rollout/stored-run.ts";
export type { Source } from "./rollout/task-set.ts";
export { type McpOptions, type McpServing, type ServeOptions, type Serving, serve, serveMcp } from "./serve/index.ts";
export type { Metrics } from "./train/figures.ts";
export { checkRecipe, type RecipeOptions, type TrainOptions, train } from "./train/index.ts";
export type { Recipe, RecipeInput } from "./train/recipe.ts";
export { type HtmlReportOptions, type Viewing, type ViewOptions, view, writeHtmlReport } from "./viewer/index.ts";
