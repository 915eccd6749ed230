#!/usr/bin/env bash
# train_verl.sh [more of verl's settings], in a folder with tasks.jsonl and eval.jsonl
set -euo pipefail
gymsmith export tasks.jsonl --format verl --out train.parquet
gymsmith export eval.jsonl --format verl --out eval.parquet
cat tasks.jsonl eval.jsonl >served.jsonl

python -m verl.trainer.main_ppo \
  +ray_kwargs.ray_init.runtime_env.env_vars.GYMSMITH_TASKS="$PWD/served.jsonl" \
  actor_rollout_ref.rollout.agent.agent_loop_config_path="$(realpath "$(dirname "$0")")/verl_agent.yaml" \
  actor_rollout_ref.rollout.agent.default_agent_loop=gymsmith \
  data.train_files=train.parquet data.val_files=eval.parquet data.train_batch_size=64 \
  data.max_prompt_length=8192 data.max_response_length=8192 data.filter_overlong_prompts=True \
  algorithm.adv_estimator=grpo \
  actor_rollout_ref.model.path=Qwen/Qwen3-1.7B \
  actor_rollout_ref.rollout.name=vllm actor_rollout_ref.rollout.n=8 \
  actor_rollout_ref.actor.ppo_mini_batch_size=64 actor_rollout_ref.actor.use_dynamic_bsz=True \
  trainer.logger=console "$@"
