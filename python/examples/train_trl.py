# gymsmith export tasks.jsonl --format trl --out trl.jsonl
# python train_trl.py --model_name_or_path MODEL --output_dir checkpoints --max_completion_length 4096
from datasets import load_dataset
from transformers import AutoTokenizer
from trl import GRPOConfig, GRPOTrainer, ModelConfig, TrlParser

from gymsmith import Gym
from gymsmith.trl import Episodes, Reward, with_task_in_prompt

config, model = TrlParser((GRPOConfig, ModelConfig)).parse_args_and_config()
tokenizer = AutoTokenizer.from_pretrained(model.model_name_or_path)
dataset = load_dataset("json", data_files="trl.jsonl", split="train").map(with_task_in_prompt)

with Gym.start("tasks.jsonl") as gym:
    trainer = GRPOTrainer(
        model=model.model_name_or_path,
        args=config,
        train_dataset=dataset,
        processing_class=tokenizer,
        reward_funcs=Reward(gym, tokenizer),
        rollout_func=Episodes(gym) if any(dataset["has_tools"]) else None,
    )
    trainer.train()
