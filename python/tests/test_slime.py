"""Runs on slime's own code if a checkout of it is on PYTHONPATH, and otherwise on a stand-in."""

import asyncio
import copy
from argparse import Namespace
from importlib import import_module
from importlib.util import find_spec

import pytest
import slime_stand_in
from support import END, Script, call

from gymsmith import GymsmithError, UnscoredError

if not find_spec("slime"):
    slime_stand_in.install()
rollout = import_module("slime.rollout.sglang_rollout")
Status = import_module("slime.utils.types").Sample.Status


class Arguments(Namespace):
    def __getattr__(self, name):
        return None


@pytest.fixture(scope="module")
def samples(corpus, tokenizer):
    read = import_module("slime.utils.data").Dataset
    keys = dict(prompt_key="prompt", label_key="label", tool_key="tools", apply_chat_template=True)
    return {
        one.metadata["task"]: one
        for one in read(corpus.export("slime", "jsonl"), tokenizer, None, None, **keys).samples
    }


@pytest.fixture
def args(corpus):
    return Arguments(
        hf_checkpoint=str(corpus.folder / "model"),
        sglang_server_concurrency=4,
        rollout_num_engines=1,
        custom_rm_path="gymsmith.slime.reward",
        custom_generate_function_path="gymsmith.slime.generate",
    )


@pytest.fixture
def play(samples, args, monkeypatch):
    def run(sample, script, most=20_000, abort_at=None):
        async def post(url, payload, headers=None):
            ids, is_cut = script.sample(payload["input_ids"], payload["sampling_params"]["max_new_tokens"])
            reason = "abort" if len(script.contexts) == abort_at else "length" if is_cut else "stop"
            info = {"finish_reason": {"type": reason}, "output_token_logprobs": [(-1.0, one) for one in ids]}
            return {"text": script.tokenizer.decode(ids), "meta_info": info}

        monkeypatch.setattr(rollout, "post", post)
        sample = copy.deepcopy(samples[sample]) if isinstance(sample, str) else sample
        return asyncio.run(rollout.generate_and_rm(args, sample, {"max_new_tokens": most}))

    return run


def test_generate_gives_the_tokens_and_rewards_of_run(play, played, tokenizer):
    for row in played:
        script = Script(tokenizer, row["turns"])
        sample = play(row["task"], script)
        assert (sample.reward, sample.status) == (row["reward"], Status.COMPLETED)
        start = len(sample.tokens) - sample.response_length
        script.check(row, sample.tokens[:start], sample.tokens[start:], sample.loss_mask)
        assert sample.rollout_log_probs == [-kept for kept in sample.loss_mask]


@pytest.mark.parametrize("generate", ["gymsmith.slime.generate", None])
def test_single_answers(play, args, corpus, tokenizer, fault, generate):
    args.custom_generate_function_path = generate
    length = len(tokenizer.encode(corpus.right + END))
    whole, cut = (play(corpus.history, Script(tokenizer, [corpus.right]), most) for most in (length, length - 1))
    assert (whole.reward, cut.reward) == (1, 0)
    whole.reward = None
    assert asyncio.run(import_module("gymsmith.slime").reward(args, [cut, whole])) == [0, 1]
    with pytest.raises(UnscoredError):
        play(corpus.plain, Script(tokenizer, [fault("always")]))


def test_a_full_context_keeps_what_was_earned(play, corpus, tokenizer):
    turn = call("add", n=4)
    sample = play(corpus.tally, Script(tokenizer, [turn]), len(tokenizer.encode(turn + END)) + 1)
    assert (sample.reward, sample.status) == (0.4, Status.TRUNCATED)


def test_an_aborted_episode_has_no_reward_and_begins_anew(play, corpus, tokenizer):
    sample = play(corpus.tally, Script(tokenizer, [call("add", n=4), "Half a"]), abort_at=2)
    assert (sample.reward, sample.status) == (None, Status.ABORTED)
    turns = [call("add", n=1), "Done."]
    again, fresh = (play(given, Script(tokenizer, turns)) for given in (sample, corpus.tally))
    assert (again.reward, again.tokens, again.loss_mask) == (0.1, fresh.tokens, fresh.loss_mask)


def test_tools_without_generate_are_refused(play, args, corpus, tokenizer):
    args.custom_generate_function_path = None
    with pytest.raises(GymsmithError, match="has tools"):
        play(corpus.tally, Script(tokenizer, [call("add", n=4)]))
