# gymsmith export tasks.jsonl --format skyrl --out skyrl.parquet
# python train_skyrl.py "data.train_data=['skyrl.parquet']" generator.max_turns=100 [more of SkyRL's settings]
import os
import sys

import ray
from skyrl.train.config import SkyRLTrainConfig
from skyrl.train.entrypoints.main_base import BasePPOExp, initialize_ray, resolve_policy_model_name, validate_cfg

from gymsmith.skyrl_generator import Generator


class Experiment(BasePPOExp):
    def get_generator(self, cfg, tokenizer, engine):
        return Generator(cfg.generator, cfg.environment.skyrl_gym, engine, tokenizer, resolve_policy_model_name(cfg))


if __name__ == "__main__":
    config = SkyRLTrainConfig.from_cli_overrides(sys.argv[1:])
    validate_cfg(config)
    initialize_ray(config)
    train = ray.remote(runtime_env={"env_vars": {"GYMSMITH_TASKS": os.path.abspath("tasks.jsonl")}})
    ray.get(train(lambda: Experiment(config).run()).remote())
