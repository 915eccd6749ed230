#!/usr/bin/env bash
# train_slime.sh SLIME_FOLDER [the flags for the model and the GPUs], in a folder with tasks.jsonl
set -euo pipefail
slime=$1
shift
gymsmith export tasks.jsonl --format slime --out slime.jsonl

ray job submit --runtime-env-json "{\"env_vars\": {\"GYMSMITH_TASKS\": \"$PWD/tasks.jsonl\"}}" -- \
  python "$slime/train.py" \
  --prompt-data "$PWD/slime.jsonl" --input-key prompt --label-key label --apply-chat-template \
  --custom-generate-function-path gymsmith.slime.generate \
  --custom-rm-path gymsmith.slime.reward \
  --advantage-estimator grpo \
  --rollout-shuffle --num-rollout 100 \
  --rollout-batch-size 32 --n-samples-per-prompt 8 --global-batch-size 256 \
  --rollout-max-response-len 8192 \
  "$@"
