"""Prints the seconds of each GRPO step of TRL's: trl_steps.py MODEL TASKS STEPS GROUPS SAMPLES TOKENS."""

import json
import sys
import tempfile
import time

from datasets import load_dataset
from transformers import AutoTokenizer, TrainerCallback
from trl import GRPOConfig, GRPOTrainer

from gymsmith import Gym
from gymsmith.trl import Reward, with_task_in_prompt

model, tasks = sys.argv[1:3]
steps, groups, samples, tokens = map(int, sys.argv[3:])
seconds = []


class Clock(TrainerCallback):
    def on_step_begin(self, *_, **__):
        self.started = time.perf_counter()

    def on_step_end(self, *_, **__):
        seconds.append(time.perf_counter() - self.started)


tokenizer = AutoTokenizer.from_pretrained(model)
with Gym.start(tasks) as gym, tempfile.TemporaryDirectory() as out:
    config = GRPOConfig(
        output_dir=out,
        use_cpu=True,
        bf16=False,
        gradient_checkpointing=False,
        max_steps=steps,
        num_generations=samples,
        per_device_train_batch_size=samples,
        gradient_accumulation_steps=groups,
        max_completion_length=tokens,
        save_strategy="no",
        report_to="none",
    )
    GRPOTrainer(
        model=model,
        args=config,
        train_dataset=load_dataset("json", data_files=f"{tasks}.trl", split="train").map(with_task_in_prompt),
        processing_class=tokenizer,
        reward_funcs=Reward(gym, tokenizer),
        callbacks=[Clock()],
    ).train()
print(json.dumps(seconds))
