import asyncio

import pytest
import skyrl_gym
from skyrl.train.config import GeneratorConfig, SkyRLGymConfig
from skyrl.train.dataset import PromptDataset
from skyrl.train.generators.base import TrajectoryID
from support import END, Script, call

from gymsmith import GymsmithError, UnscoredError
from gymsmith.skyrl_generator import Generator


@pytest.fixture(scope="module")
def rows(corpus, tokenizer):
    dataset = PromptDataset(corpus.export("skyrl", "parquet"), tokenizer, 32_000, num_workers=1)
    return {row[2]["extra_info"]["task"]: row for row in (dataset[at] for at in range(len(dataset)))}


def make(row, **extras):
    prompt, env_class, own, _ = row
    env = skyrl_gym.make(env_class, env_config={}, extras={**own, **extras})
    assert env.init(prompt) == (prompt, {})
    return env


def test_the_environment_gives_the_rewards_of_run(rows, played):
    for row in played:
        env = make(rows[row["task"]], max_turns=100)
        *before, last = [env.step(turn) for turn in row["turns"]]
        env.close()
        assert [(step["reward"], step["done"]) for step in before] == [(0, False)] * len(before)
        assert (last["reward"], last["done"]) == (row["reward"], True)


def test_the_last_turn_is_scored_as_it_stands(rows, corpus):
    env = make(rows[corpus.tally], max_turns=2)
    env.step(call("add", n=1))
    assert env.step(call("add", n=2)).items() >= {"reward": 0.3, "done": True}.items()
    with pytest.raises(GymsmithError, match="max_turns is 1"):
        make(rows[corpus.tally], max_turns=1)


def test_no_reward_is_lost_in_silence(rows, corpus, fault):
    with pytest.raises(UnscoredError):
        make(rows[corpus.plain]).step(fault("always"))
    env = make(rows[corpus.tally])
    env.step(call("add", n=1))
    with pytest.raises(GymsmithError, match="would be lost"):
        env.close()


class Engine:
    def __init__(self, script, most):
        self.script = script
        self.most = most

    async def generate(self, request, model):
        ids, is_cut = self.script.sample(request["prompt_token_ids"][0], self.most)
        text = self.script.tokenizer.decode(ids, skip_special_tokens=True)
        return {"responses": [text], "response_ids": [ids], "stop_reasons": ["length" if is_cut else "stop"]}

    async def finish_session(self, session):
        pass


def generate(row, script, most=10_000, **settings):
    config = GeneratorConfig(**{"max_turns": 100, "max_input_length": 32_000, **settings})
    config.sampling_params.logprobs = None
    generator = Generator(config, SkyRLGymConfig(), Engine(script, most), script.tokenizer)
    prompt, env_class, extras, _ = row
    batch = {"prompts": [prompt], "env_classes": [env_class], "env_extras": [dict(extras)]}
    batch["trajectory_ids"] = [TrajectoryID("0", 0)]
    return asyncio.run(generator.generate(batch, disable_tqdm=True))


def test_the_generator_gives_the_tokens_and_rewards_of_run(rows, played, tokenizer):
    for row in played:
        script = Script(tokenizer, row["turns"])
        output = generate(rows[row["task"]], script)
        assert sum(output["rewards"][0]) == row["reward"]
        script.check(row, output["prompt_token_ids"][0], output["response_ids"][0], output["loss_masks"][0])


def test_a_cut_off_answer_does_not_count(rows, corpus, tokenizer):
    length = len(tokenizer.encode(corpus.right + END))
    for most, reward in [(length, 1), (length - 1, 0)]:
        assert sum(generate(rows[corpus.history], Script(tokenizer, [corpus.right]), most)["rewards"][0]) == reward
        assert generate(rows[corpus.history], Script(tokenizer, [corpus.right]), most, batched=True)["rewards"] == [
            reward
        ]


@pytest.mark.parametrize("by_step", [False, True])
def test_a_full_context_keeps_what_was_earned(rows, corpus, tokenizer, by_step):
    row = rows[corpus.tally]
    length = len(tokenizer.apply_chat_template(row[0], add_generation_prompt=True, return_dict=False))
    turn = call("add", n=4)
    # Step by step, SkyRL notices the length one turn later.
    script, earned = Script(tokenizer, [turn, turn]), 0.8 if by_step else 0.4
    rewards = generate(row, script, max_input_length=length, step_wise_trajectories=by_step)["rewards"][-1]
    assert (sum(rewards), rewards[len(tokenizer.encode(turn))]) == (earned, earned)
