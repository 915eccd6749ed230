import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { writeGguf } from "./gguf.mjs";
import { listTensors } from "./safetensors.mjs";
import { F32, Q8_0 } from "./tensor-formats.mjs";

export const SOURCE_FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"];

const MOSTLY_Q8_0 = 7;
const NORMAL_TOKEN = 1;
const CONTROL_TOKEN = 3;

const GGUF_NAMES = {
  "model.embed_tokens": "token_embd",
  "model.norm": "output_norm",
  lm_head: "output",
  input_layernorm: "attn_norm",
  "self_attn.q_proj": "attn_q",
  "self_attn.k_proj": "attn_k",
  "self_attn.v_proj": "attn_v",
  "self_attn.o_proj": "attn_output",
  post_attention_layernorm: "ffn_norm",
  "mlp.gate_proj": "ffn_gate",
  "mlp.up_proj": "ffn_up",
  "mlp.down_proj": "ffn_down",
};

/** Converts a SmolLM2 checkpoint to GGUF. llama.cpp's own converter would bring in Python and PyTorch. */
export async function convertToGguf(folder, path) {
  const readJson = async (file) => JSON.parse(await readFile(join(folder, file), "utf8"));
  const config = await readJson("config.json");
  if (config.model_type !== "llama") throw new Error(`Cannot convert a "${config.model_type}" model, only SmolLM2.`);
  const metadata = [
    ...modelMetadata(config),
    ...tokenizerMetadata(config, await readJson("tokenizer.json"), await readJson("tokenizer_config.json")),
  ];
  const tensors = (await listTensors(join(folder, "model.safetensors"))).map((tensor) => ggufTensor(tensor, config));
  await writeGguf(path, metadata, tensors);
}

function modelMetadata(config) {
  return [
    ["general.architecture", "string", "llama"],
    ["general.file_type", "uint32", MOSTLY_Q8_0],
    ["llama.block_count", "uint32", config.num_hidden_layers],
    ["llama.context_length", "uint32", config.max_position_embeddings],
    ["llama.embedding_length", "uint32", config.hidden_size],
    ["llama.feed_forward_length", "uint32", config.intermediate_size],
    ["llama.attention.head_count", "uint32", config.num_attention_heads],
    ["llama.attention.head_count_kv", "uint32", config.num_key_value_heads],
    ["llama.attention.layer_norm_rms_epsilon", "float32", config.rms_norm_eps],
    ["llama.rope.freq_base", "float32", config.rope_theta],
  ];
}

function tokenizerMetadata(config, tokenizer, tokenizerConfig) {
  const tokens = [];
  for (const [text, id] of Object.entries(tokenizer.model.vocab)) tokens[id] = text;
  const types = tokens.map(() => NORMAL_TOKEN);
  for (const { id, special } of tokenizer.added_tokens) if (special) types[id] = CONTROL_TOKEN;
  return [
    ["tokenizer.ggml.model", "string", "gpt2"],
    ["tokenizer.ggml.pre", "string", "smollm"],
    ["tokenizer.ggml.tokens", "string", tokens],
    ["tokenizer.ggml.token_type", "int32", types],
    ["tokenizer.ggml.merges", "string", tokenizer.model.merges],
    ["tokenizer.ggml.bos_token_id", "uint32", config.bos_token_id],
    ["tokenizer.ggml.eos_token_id", "uint32", config.eos_token_id],
    ["tokenizer.ggml.add_bos_token", "bool", false],
    ["tokenizer.chat_template", "string", tokenizerConfig.chat_template],
  ];
}

function ggufTensor({ name, shape, read }, config) {
  const [, layer, part] = name.match(/^(?:model\.layers\.(\d+)\.)?(.+)\.weight$/) ?? [];
  const kind = GGUF_NAMES[part];
  if (!kind) throw new Error(`Cannot convert the tensor ${name}.`);
  const rotated = kind === "attn_q" || kind === "attn_k";
  const headSize = config.hidden_size / config.num_attention_heads;
  return {
    name: layer === undefined ? `${kind}.weight` : `blk.${layer}.${kind}.weight`,
    shape,
    format: shape.length === 1 ? F32 : Q8_0,
    read: rotated ? async () => interleaveHeadRows(await read(), shape, headSize) : read,
  };
}

/** Rotary embeddings pair a head's first half with its second in Transformers, but adjacent rows in llama.cpp. */
function interleaveHeadRows(values, [rows, width], headSize) {
  const result = new Float32Array(values.length);
  for (let row = 0; row < rows; row++) {
    const inHead = row % headSize;
    const from = row - inHead + Math.floor(inHead / 2) + (inHead % 2) * (headSize / 2);
    result.set(values.subarray(from * width, (from + 1) * width), row * width);
  }
  return result;
}
