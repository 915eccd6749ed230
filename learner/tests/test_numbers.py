"""The learner against plain Transformers, which is given one whole sequence at a time."""

import copy
import random

import pytest
import torch
import transformers
from gymsmith_learner.calls import StopError
from gymsmith_learner.torch_backend import TorchBackend

VOCABULARY = 24
STOP = 0
SIZE = {"vocab_size": VOCABULARY, "hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4}
COMMON = {**SIZE, "initializer_range": 0.2, "bos_token_id": None, "eos_token_id": STOP, "pad_token_id": None}
GROUPED = {**COMMON, "intermediate_size": 48, "num_key_value_heads": 2}
CONFIGS = {
    "llama": lambda: transformers.LlamaConfig(**GROUPED, attention_dropout=0.3),
    "qwen3": lambda: transformers.Qwen3Config(**GROUPED, head_dim=8),
    "gpt2": lambda: transformers.GPT2Config(**COMMON),
    "window": lambda: transformers.MistralConfig(**GROUPED, sliding_window=5),
    "recurrent": lambda: transformers.Lfm2Config(**GROUPED, layer_types=["conv", "full_attention"]),
}
ADAM = {"learningRate": 1e-2, "beta1": 0.9, "beta2": 0.99, "weightDecay": 0, "maxGradNorm": 0}
WARM = {"temperature": 0.8, "topP": 1}


def open_backend(folder, kind="llama", **more):
    torch.manual_seed(1)
    model = transformers.AutoModelForCausalLM.from_config(CONFIGS[kind]())
    # Which must not reach the sampler.
    model.generation_config.repetition_penalty = 3.0
    model.save_pretrained(folder)
    settings = {"model": str(folder), "lora": 0, "seed": 0, "device": "auto", "dtype": "float32", "threads": 1}
    backend = TorchBackend({**settings, "batchTokens": 40, "gradientCheckpointing": False, **more}, {STOP})
    backend.begin()
    return backend


def plain_logprobs(model, ids, targets, temperature):
    logits = model(input_ids=torch.tensor([ids], device=model.device)).logits[0].double() / temperature
    return torch.stack([logits[at - 1, ids[at]] - logits[at - 1].logsumexp(0) for at in targets])


def branching_examples(seed):
    rng = random.Random(seed)
    examples = []
    for group in "abc":
        known = [[rng.randrange(VOCABULARY) for _ in range(rng.randint(2, 12))]]
        for _ in range(rng.randint(1, 6)):
            stem = rng.choice(known)
            known.append(stem[: rng.randint(2, len(stem))] + [rng.randrange(3) for _ in range(rng.randint(0, 9))])
        for ids in known:
            targets = sorted(rng.sample(range(1, len(ids)), rng.randint(1, len(ids) - 1)))
            weights, logprobs = ([rng.uniform(*bounds) for _ in targets] for bounds in [(-1, 1), (-5, -2)])
            examples.append({"ids": ids, "group": group, "targets": targets, "weights": weights, "logprobs": logprobs})
    return rng.sample(examples, len(examples))


def plain_loss(model, examples, name):
    total, clipped = 0, 0
    for example in examples:
        logprobs = plain_logprobs(model, example["ids"], example["targets"], 0.8)
        for logprob, weight, old in zip(logprobs, example["weights"], example["logprobs"], strict=True):
            ratio = (logprob - old).exp()
            if name == "cross_entropy":
                total = total - weight * logprob
            elif (weight > 0 and ratio > 1.3) or (weight < 0 and ratio < 0.8):
                total, clipped = total - weight * (1.3 if weight > 0 else 0.8), clipped + 1
            else:
                total = total - weight * ratio
    assert name == "cross_entropy" or clipped > 0
    return total


@pytest.mark.parametrize("name", ["cross_entropy", "ppo"])
@pytest.mark.parametrize(
    ("kind", "more"),
    [*((kind, {}) for kind in CONFIGS), ("llama", {"lora": 4}), ("llama", {"lora": 4, "gradientCheckpointing": True})],
)
def test_loss_and_gradients(tmp_path, kind, more, name):
    backend = open_backend(tmp_path, kind, **more)
    assert backend.network.takes_trees == (kind not in ("window", "recurrent"))
    for seed in range(3):
        examples = branching_examples(seed)
        model = copy.deepcopy(backend.network.model).eval()
        expected = plain_loss(model, examples, name)
        expected.backward()
        result = backend.forward_backward(examples, {"name": name, "low": 0.8, "high": 1.3, "temperature": 0.8})
        assert result["loss"] == pytest.approx(expected.item(), rel=1e-4, abs=1e-4)
        gradients = [weight.grad for weight in model.parameters() if weight.requires_grad]
        for ours, theirs in zip(backend.network.parameters, gradients, strict=True):
            torch.testing.assert_close(ours.grad, theirs, rtol=1e-3, atol=1e-3)
        norm = torch.cat([gradient.flatten() for gradient in gradients]).norm().item()
        assert backend.step(ADAM) == pytest.approx(norm, rel=1e-3)


def converse(backend, seed):
    """Four turns of three groups, whose members leave at random. Gives each one's ids, targets and logprobs."""
    rng = random.Random(seed)
    openings = {group: [rng.randrange(VOCABULARY) for _ in range(rng.randint(1, 30))] for group in "abc"}
    episodes = [
        {"ids": [*ids], "group": group, "targets": [], "logprobs": []} for group, ids in [*openings.items()] * 4
    ]
    playing = episodes
    for turn in range(4):
        prompts = [{**episode, "seed": rng.getrandbits(32), "maxTokens": rng.randint(1, 5)} for episode in playing]
        for episode, prompt, sample in zip(playing, prompts, backend.sample(prompts, WARM), strict=True):
            assert STOP not in sample["ids"][:-1]
            assert sample["ids"][-1] == STOP or len(sample["ids"]) == prompt["maxTokens"]
            episode["targets"] += range(len(episode["ids"]), len(episode["ids"]) + len(sample["ids"]))
            episode["logprobs"] += sample["logprobs"]
            episode["ids"] = episode["ids"] + sample["ids"] + [turn] * rng.randint(0, 3)
        playing = rng.sample(playing, len(playing) - 3)
    return episodes


@pytest.mark.parametrize("kind", CONFIGS)
def test_sampled_and_trained_logprobs_agree_over_turns(tmp_path, kind):
    backend = open_backend(tmp_path, kind)
    # The same prompts come again, with the same weights and with new ones.
    for seed, learns in [(0, False), (0, True), (0, True), (1, True)]:
        episodes = converse(backend, seed)
        for episode in episodes:
            plain = plain_logprobs(backend.network.model, episode["ids"], episode["targets"], 0.8)
            assert episode["logprobs"] == pytest.approx(plain.tolist(), abs=2e-4)
        if learns:
            examples = [{**episode, "weights": [1] * len(episode["targets"])} for episode in episodes]
            trained = backend.forward_backward(examples, {"name": "ppo", "low": 0, "high": 2, "temperature": 0.8})
            for episode, logprobs in zip(episodes, trained["logprobs"], strict=True):
                assert episode["logprobs"] == pytest.approx(logprobs, abs=2e-4)
            backend.step(ADAM)


def test_a_prompt_is_computed_once_and_kept_across_turns(tmp_path):
    backend = open_backend(tmp_path, batchTokens=4096)
    computed = []
    embeddings = backend.network.model.get_input_embeddings()
    embeddings.register_forward_pre_hook(lambda _, args: computed.append(args[0].numel()))
    prompts = [{"ids": [5] * 100, "group": "a", "seed": seed, "maxTokens": 1} for seed in range(8)]
    backend.sample(prompts, WARM)
    later = [{**prompt, "ids": prompt["ids"] + [index, 7, 7]} for index, prompt in enumerate(prompts)]
    backend.sample(later, WARM)
    examples = [{**prompt, "targets": [102], "weights": [1], "logprobs": []} for prompt in later]
    backend.forward_backward(examples, {"name": "cross_entropy", "low": 0, "high": 0, "temperature": 1})
    assert computed == [100, 8 * 3, 100 + 8 * 2]


@pytest.mark.parametrize("top", [1, 0.6])
def test_tokens_come_with_their_probabilities(tmp_path, top):
    backend = open_backend(tmp_path)
    prompts = [{"ids": [3, 4], "group": "a", "seed": seed, "maxTokens": 1} for seed in range(6000)]
    drawn = [sample["ids"][0] for sample in backend.sample(prompts, {"temperature": 0.8, "topP": top})]
    shares = [
        plain_logprobs(backend.network.model, [3, 4, token], [2], 0.8).exp().item() for token in range(VOCABULARY)
    ]
    kept = [share * (sum(other for other in shares if other > share) < top) for share in shares]
    for token, share in enumerate(kept):
        assert drawn.count(token) / len(drawn) == pytest.approx(share / sum(kept), abs=0.02 if share else 0)
    assert backend.sample(prompts[17:18], {"temperature": 0.8, "topP": top})[0]["ids"] == [drawn[17]]
    assert backend.sample(prompts[:1], {"temperature": 0, "topP": 1})[0]["ids"] == [shares.index(max(shares))]


@pytest.mark.parametrize("more", [{}, {"lora": 4}, {"lora": 4, "dtype": "bfloat16"}, {"dtype": "bfloat16"}])
def test_the_reference_stays_and_a_loaded_optimizer_goes_on_alike(tmp_path, more):
    backend = open_backend(tmp_path / "base", **more)
    examples = branching_examples(0)

    def learn():
        result = backend.forward_backward(examples, {"name": "cross_entropy", "low": 0, "high": 0, "temperature": 1})
        backend.step(ADAM)
        return torch.tensor([logprob for own in result["logprobs"] for logprob in own])

    first = learn()
    backend.save(str(tmp_path / "saved"), True)
    unbroken = [learn(), learn()]
    backend.load(str(tmp_path / "saved"))
    reference = torch.tensor([logprob for own in backend.reference_logprobs(examples, 1) for logprob in own])
    torch.testing.assert_close(reference, first)
    torch.testing.assert_close([learn(), learn()], unbroken)
    assert (first - unbroken[0]).abs().max() > 0.05
    assert {weight.dtype for weight in backend.network.parameters} == {torch.float32}


def test_a_gradient_that_is_not_finite_changes_nothing(tmp_path):
    backend = open_backend(tmp_path)
    example = {"ids": [1, 2], "group": "a", "targets": [1], "weights": [float("inf")], "logprobs": []}
    backend.forward_backward([example], {"name": "cross_entropy", "low": 0, "high": 0, "temperature": 1})
    with pytest.raises(StopError, match="not finite"):
        backend.step(ADAM)
    assert all(map(torch.equal, backend.network.parameters, backend.reference))
