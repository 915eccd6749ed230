import asyncio
import os
import shlex
import subprocess
from pathlib import Path

import pytest
import verl.trainer
from hydra import compose, initialize_config_dir
from support import END, EXAMPLES, Script, call
from verl import DataProto
from verl.experimental.agent_loop.agent_loop import AgentLoopWorker
from verl.trainer.ppo.reward import load_reward_manager
from verl.utils.dataset.rl_dataset import RLHFDataset, collate_fn
from verl.workers.rollout.replica import TokenOutput

from gymsmith import GymsmithError, UnscoredError


@pytest.fixture(scope="module")
def settings(corpus, tokenizer, tmp_path_factory):
    """What the example would give verl's trainer, which needs GPUs."""
    folder = tmp_path_factory.mktemp("verl")
    (folder / "tasks.jsonl").write_text(corpus.path.read_text())
    (folder / "eval.jsonl").write_text((corpus.folder / "real.jsonl").read_text())
    shell = f'gymsmith() {{ {os.environ["GYMSMITH_COMMAND"]} "$@"; }}; python() {{ printf "%q " "${{@:3}}"; }}; . "$0"'
    given = subprocess.check_output(["bash", "-c", shell, EXAMPLES / "train_verl.sh"], cwd=folder, text=True)
    return [
        *shlex.split(given),
        f"data.train_files={folder / 'train.parquet'}",
        f"actor_rollout_ref.model.path={corpus.folder / 'model'}",
        "actor_rollout_ref.rollout.calculate_log_probs=True",
        "data.filter_overlong_prompts=False",
        "reward.custom_reward_function.path=pkg://gymsmith.verl",
    ]


class Engine:
    def __init__(self, script):
        self.script = script

    async def generate(self, request_id, prompt_ids, sampling_params, **_):
        ids, _ = self.script.sample(prompt_ids, sampling_params.get("max_tokens", 1000))
        version = len(self.script.contexts)
        steps = {"min_global_steps": version, "max_global_steps": version}
        return TokenOutput(token_ids=ids, log_probs=[-1.0] * len(ids), stop_reason="completed", extra_fields=steps)


@pytest.fixture
def play(settings, tokenizer):
    """A row through verl's own dataset and worker. Gives the worker's batch, and the configuration."""

    def run(task, script, *more):
        with initialize_config_dir(str(Path(verl.trainer.__file__).with_name("config")), version_base=None):
            config = compose("ppo_trainer", [*settings, *more])
        dataset = RLHFDataset(config.data.train_files, tokenizer, config.data)
        row = next(dataset[at] for at in range(len(dataset)) if dataset[at]["extra_info"]["task"] == task)

        async def generate():
            worker = AgentLoopWorker(config, Engine(script))
            return await worker.generate_sequences(DataProto.from_single_dict(collate_fn([row])))

        return asyncio.run(generate()), config

    return run


def reward_of(result):
    return result[0].batch["rm_scores"].sum().item()


def test_the_loop_gives_the_tokens_and_rewards_of_run(play, played, tokenizer):
    for row in played:
        script = Script(tokenizer, row["turns"])
        output, _ = result = play(row["task"], script)
        assert reward_of(result) == pytest.approx(row["reward"])
        batch = output.batch[0]
        in_prompt, in_response = batch["attention_mask"].bool().split(len(batch["prompts"]))
        mask = batch["response_mask"][in_response].tolist()
        script.check(row, batch["prompts"][in_prompt].tolist(), batch["responses"][in_response].tolist(), mask)
        assert batch["rollout_log_probs"][in_response].tolist() == [-kept for kept in mask]
        versions = [output.non_tensor_batch[f"{end}_global_steps"][0] for end in ("min", "max")]
        assert versions == [1, len(row["turns"])]


def test_limits(play, corpus, tokenizer):
    def reward(task, turn, spare):
        length = len(tokenizer.encode(turn + END)) + spare
        return reward_of(play(task, Script(tokenizer, [turn]), f"data.max_response_length={length}"))

    assert (reward(corpus.history, corpus.right, 0), reward(corpus.history, corpus.right, -1)) == (1, 0)
    assert reward(corpus.tally, call("add", n=5), 1) == 0.5
    with pytest.raises(GymsmithError, match="max_prompt_length"):
        play(corpus.history, Script(tokenizer, []), "data.max_prompt_length=100")


def test_unscored_raises(play, corpus, tokenizer, fault):
    with pytest.raises(UnscoredError):
        play(corpus.plain, Script(tokenizer, [fault("always")]))


def test_the_reward_function_under_the_loop_of_verl(play, corpus, tokenizer, fault):
    def reward(task, turn):
        stock = "actor_rollout_ref.rollout.agent.default_agent_loop=single_turn_agent"
        output, config = play(task, Script(tokenizer, [turn]), stock)

        async def score():
            return await load_reward_manager(config, tokenizer).run_single(output)

        return asyncio.run(score())["reward_score"]

    assert (reward(corpus.history, corpus.right), reward(corpus.history, "Answer: none")) == (1, 0)
    with pytest.raises(UnscoredError):
        reward(corpus.plain, fault("always"))
    with pytest.raises(GymsmithError, match="has tools"):
        reward(corpus.tally, "")
