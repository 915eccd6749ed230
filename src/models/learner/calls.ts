/** The learner's calls. `learner/gymsmith_learner/calls.py` has the other side, and says what each field means. */

export type BackendName = "torch" | "tinker";

export interface LearnerSettings {
  backend: BackendName;
  model: string;
  lora: number;
  seed: number;
  device: string;
  dtype: "auto" | "float32" | "bfloat16";
  threads: number;
  batchTokens: number;
  gradientCheckpointing: boolean;
  baseUrl: string | null;
  chatTemplate: string | null;
  templateOptions: Record<string, unknown>;
}

export interface TextMessage {
  role: string;
  content: string;
}

export interface Conversation {
  messages: TextMessage[];
  previous: { text: string; reply: string; stop: number } | null;
}

export interface Lesson {
  messages: TextMessage[];
  /** The places of the messages to learn. */
  taught: number[];
}

export interface Prompt {
  ids: number[];
  group: string;
  seed: number;
  maxTokens: number;
}

export interface Sample {
  ids: number[];
  logprobs: number[];
  text: string;
  stopped: boolean;
}

export interface Sequence {
  ids: number[];
  group: string;
  targets: number[];
}

export interface Example extends Sequence {
  weights: number[];
  logprobs: number[];
}

export interface Loss {
  name: "cross_entropy" | "ppo";
  low: number;
  high: number;
  temperature: number;
}

export interface Adam {
  learningRate: number;
  beta1: number;
  beta2: number;
  weightDecay: number;
  maxGradNorm: number;
}

/** `noise_floor.py` says what the figures mean. */
export interface Arbitration {
  tensors: {
    name: string;
    isInt8: boolean;
    fault: string | null;
    weightError?: number | null;
    error?: number | null;
    rounding?: number | null;
    floor?: number | null;
  }[];
  int8Share: number;
  tokens: number;
  kl: number | null;
  sameTopToken: number;
}

export interface Calls {
  create(folder: string, texts: string[], size: Record<string, number | boolean>, seed: number): null;
  embed(model: string, texts: string[]): number[][];
  quantize(source: string, out: string, ignore: string[]): string[];
  arbitrate(source: string, out: string, text: string): Arbitration;
  open(settings: LearnerSettings): { context: number; summary: string };
  tokenize(conversations: Conversation[]): { text: string; ids: number[]; continues: boolean }[];
  teach(lessons: Lesson[]): Omit<Sequence, "group">[][];
  sample(prompts: Prompt[], sampling: { temperature: number; topP: number }): Sample[];
  begin(): null;
  reference(sequences: Sequence[], temperature: number): number[][];
  backward(examples: Example[], loss: Loss): { loss: number; logprobs: number[][] };
  step(adam: Adam): number | null;
  save(folder: string, optimizer: boolean): null;
  load(folder: string): null;
}
