import json
import runpy
import sys
from types import SimpleNamespace

import pytest
import torch
from accelerate import Accelerator
from datasets import load_dataset
from support import END, EXAMPLES, Script, call, cli, parse, save_tiny_model
from transformers import AutoModelForCausalLM
from trl import DPOConfig, DPOTrainer, GRPOTrainer, SFTConfig, SFTTrainer

from gymsmith import GymsmithError, UnscoredError, shared
from gymsmith.trl import Episodes, Reward, with_task_in_prompt


def train(folder, monkeypatch, task, replies, length):
    """Runs the example for two steps. Each of `replies` is one token, and sampling is steered to those."""
    monkeypatch.chdir(folder)
    (folder / "tasks.jsonl").write_text(json.dumps(task))
    cli("export", "tasks.jsonl", "--format", "trl", "--out", "trl.jsonl")
    tokenizer = save_tiny_model("model", [(folder / "trl.jsonl").read_text()], replies)
    ids = tokenizer.convert_tokens_to_ids(replies)
    bias = [[[one], 20.0] for one in ids] + [[[one, tokenizer.eos_token_id], 40.0] for one in ids]
    flags = f"--max_steps 2 --num_generations 4 --per_device_train_batch_size 4 --max_completion_length {length}"
    flags += " --model_name_or_path model --output_dir out --use_cpu --bf16 false --learning_rate 0.01"
    flags += " --gradient_checkpointing false --logging_steps 1 --save_strategy no --report_to none"
    monkeypatch.setattr(sys, "argv", ["", *flags.split(), "--generation_kwargs", json.dumps({"sequence_bias": bias})])

    seen = []
    calculate = GRPOTrainer._calculate_rewards

    def record(trainer, inputs, prompts, completions, *rest):
        rewards = calculate(trainer, inputs, prompts, completions, *rest)
        seen.extend(zip([turns[0]["content"] for turns in completions], rewards[:, 0].tolist(), strict=True))
        return rewards

    monkeypatch.setattr(GRPOTrainer, "_calculate_rewards", record)
    trainer = runpy.run_path(str(EXAMPLES / "train_trl.py"))["trainer"]
    assert trainer.state.global_step == 2
    assert len(seen) == 8
    assert len({reward for _, reward in seen}) > 1
    assert not torch.equal(trainer.model.lm_head.weight, AutoModelForCausalLM.from_pretrained("model").lm_head.weight)
    return seen


def test_grpo_trains_on_a_history(corpus, tmp_path, monkeypatch):
    seen = train(tmp_path, monkeypatch, corpus.tasks[0], [corpus.right, "Answer: none"], 8)
    assert [reward for _, reward in seen] == [float(text == corpus.right) for text, _ in seen]


def test_grpo_trains_on_a_tool_episode(corpus, played, tmp_path, monkeypatch):
    task = corpus.tasks[1]
    skip = call(next(name for tool in task["tools"] if (name := tool["function"]["name"]).startswith("pass")))
    best = next(row for row in played if row["task"] == task["id"] and row["reward"] == 1)["turns"][-1]
    replies = [skip, best, "I give up."]
    seen = train(tmp_path, monkeypatch, task, replies, 2000)

    assert any("<tool_response>" in text for text, _ in seen)
    lines = []
    for text, _ in seen:
        messages = []
        for turn in text.split("\nassistant\n"):
            reply = next(reply for reply in replies if turn.startswith(reply))
            calls = [{"function": json.loads(reply[11:-12])}] if reply.startswith("<tool_call>") else []
            messages.append({"role": "assistant", "content": "", "tool_calls": calls})
        lines.append(json.dumps({"task": task["id"], "messages": messages}))
    (tmp_path / "seen.jsonl").write_text("\n".join(lines))
    scored = parse(cli("score", "tasks.jsonl", "seen.jsonl", "--json"))
    assert [reward for _, reward in seen] == pytest.approx([rollout["reward"] for rollout in scored])


def roll_out(tokenizer, tasks, scripts, length):
    """The hooks on one batch, with a trainer whose sampler follows `scripts`."""

    def sample(contexts, *_):
        going = [script for script in scripts if len(script.contexts) < len(script.turns)]
        turns = [script.sample(context, length)[0] for script, context in zip(going, contexts, strict=True)]
        return turns, [[-1.0] * len(turn) for turn in turns], None

    trainer = SimpleNamespace(
        processing_class=tokenizer,
        chat_template=None,
        chat_template_kwargs={},
        max_completion_length=length,
        accelerator=Accelerator(cpu=True),
        _generate_single_turn=sample,
    )
    prompts = [with_task_in_prompt({"task": task, "prompt": [{"role": "user"}]})["prompt"] for task in tasks]
    batch = Episodes(shared())(prompts, trainer)
    return batch, Reward(shared(), tokenizer)(**batch)


def test_one_batch_of_tasks_with_other_tools_gets_the_rewards_of_run(played, tokenizer):
    scripts = [Script(tokenizer, row["turns"]) for row in played]
    batch, rewards = roll_out(tokenizer, [row["task"] for row in played], scripts, 20_000)
    assert rewards == [row["reward"] for row in played]
    for at, row in enumerate(played):
        scripts[at].check(row, batch["prompt_ids"][at], batch["completion_ids"][at], batch["env_mask"][at])
        assert batch["logprobs"][at] == [-kept for kept in batch["env_mask"][at]]


def test_limits_keep_what_was_earned_before(corpus, tokenizer):
    def reward(turns, length):
        scripts = [Script(tokenizer, turns), Script(tokenizer, turns)]
        batch, rewards = roll_out(tokenizer, [corpus.tally, corpus.tally_20], scripts, length)
        assert len(batch["completion_ids"][0]) <= length
        assert batch["env_mask"][0][-1] == 1
        return rewards, batch["gymsmith_outcome"][0].ending

    first = call("add", n=4)
    assert reward([first], len(tokenizer.encode(first + END))) == ([0.4, 0.2], "context-limit")
    assert reward([first, call("add", n=1) + " and on" * 500], 300) == ([0.4, 0.2], "token-limit")


def score(reward, tokenizer, task, texts, has_tools=False):
    ids = [tokenizer.encode(text) for text in texts]
    completions = [[{"role": "assistant", "content": text.removesuffix(END)}] for text in texts]
    return reward(task=[task] * len(ids), has_tools=[has_tools] * len(ids), completions=completions, completion_ids=ids)


def test_a_cut_off_answer_does_not_count(corpus, tokenizer):
    assert score(Reward(shared(), tokenizer), tokenizer, corpus.history, [corpus.right + END, corpus.right]) == [1, 0]


def test_unscored_is_none_until_it_is_the_rule(corpus, tokenizer, fault):
    texts = [fault("always") + END, f"fine{END}"]
    assert score(Reward(shared(), tokenizer), tokenizer, corpus.plain, texts) == [None, 1]
    with pytest.raises(UnscoredError, match="out of order"):
        score(Reward(shared(), tokenizer, strict=True), tokenizer, corpus.plain, texts)
    with pytest.raises(UnscoredError, match="50 rollouts in a row"):
        score(Reward(shared(), tokenizer), tokenizer, corpus.plain, texts[:1] * 50)


def test_tools_without_episodes_are_refused(corpus, tokenizer):
    with pytest.raises(GymsmithError, match="rollout_func"):
        score(Reward(shared(), tokenizer), tokenizer, corpus.tally, [END], has_tools=True)


@pytest.mark.parametrize(("format", "kind", "config"), [("sft", SFTTrainer, SFTConfig), ("dpo", DPOTrainer, DPOConfig)])
def test_exported_runs_train(corpus, played, tokenizer, tmp_path, format, kind, config):
    out = str(tmp_path / "rows.parquet")
    cli("export", "reference", "random", "--format", format, "--tools", "text", "--out", out, cwd=corpus.folder)
    settings = dict(max_steps=1, per_device_train_batch_size=1, max_length=None, use_cpu=True, bf16=False)
    args = config(str(tmp_path), save_strategy="no", report_to="none", **settings)
    dataset = load_dataset("parquet", data_files=out, split="train")
    assert kind(str(corpus.folder / "model"), args=args, train_dataset=dataset).train().training_loss > 0
