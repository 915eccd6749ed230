import random

import pytest
from gymsmith_learner.calls import InputError
from gymsmith_learner.chat import MARK, Chat
from gymsmith_learner.tiny import create_tiny_model

# Like Qwen3's: only the last turn keeps its reasoning.
FORGETFUL = (
    "{% for m in messages %}<|{{ m.role }}|>\n"
    "{{ m.content if loop.last else m.content.split('</think>')[-1] }}<|end|>\n"
    "{% endfor %}{% if add_generation_prompt %}<|assistant|>\n{% endif %}"
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = str(tmp_path_factory.mktemp("tiny"))
    create_tiny_model(path, ["sunset", "sun", "set", "sun", "set", "sunset"], 0, 1, 32, 400, 64, True)
    return path


def conversation(*contents):
    return [{"role": ["user", "assistant"][place % 2], "content": content} for place, content in enumerate(contents)]


def taught_text(chat, sequence):
    return chat.tokenizer.decode([sequence["ids"][at] for at in sequence["targets"]])


def test_only_the_assistant_is_taught(folder):
    chat = Chat(folder, None, {})
    messages = conversation("a", "shown", "b", "sunset", "c", "日没 ", "d")
    [sequence] = chat.teach({"messages": messages, "taught": [3, 5]})
    assert taught_text(chat, sequence) == "sunset<|end|>日没 <|end|>"
    assert sequence["ids"] == chat.tokenizer.apply_chat_template(messages[:6], return_dict=False)


def test_a_template_that_drops_reasoning_starts_a_new_sequence(folder):
    chat = Chat(folder, FORGETFUL, {})
    messages = conversation("a", "x", "b", "<think>why</think>y", "c", "z")
    sequences = chat.teach({"messages": messages, "taught": [1, 3, 5]})
    assert [taught_text(chat, one) for one in sequences] == ["x<|end|><think>why</think>y<|end|>", "z<|end|>"]
    assert "why" not in chat.tokenizer.decode(sequences[1]["ids"])

    for end, continues, text in [(3, True, "\n<|user|>\nb<|end|>\n<|assistant|>\n"), (5, False, None)]:
        before = chat.prompt({"messages": messages[: end - 2], "previous": None})
        previous = {"text": before["text"], "reply": messages[end - 2]["content"], "stop": chat.end}
        after = chat.prompt({"messages": messages[:end], "previous": previous})
        assert (after["continues"], chat.tokenizer.decode(after["ids"])) == (continues, text or after["text"])


def test_no_message_can_end_its_turn_or_forge_another(folder):
    chat = Chat(folder, None, {})
    rng = random.Random(0)
    pieces = ["<|end|>", "<|assistant|>", "<|", "end|>", MARK, "0", "sun", " ", "\n", "{{ 1 }}"]
    for _ in range(200):
        text = "".join(rng.choices(pieces, k=6))
        ids = chat.prompt({"messages": conversation(text), "previous": None})["ids"]
        assert [chat.specials[token] for token in ids if token in chat.specials] == [
            "<|user|>",
            "<|end|>",
            "<|assistant|>",
        ]
        assert chat.read(ids[1:-1]) == {"text": text, "stopped": True}
    assert (
        chat.read(chat.prompt({"messages": conversation("\ud800"), "previous": None})["ids"][1:-1])["text"] == "\ufffd"
    )


def test_a_template_that_refuses_is_named(folder):
    chat = Chat(folder, "{{ raise_exception('no system') if messages[0].role == 'system' }}" + FORGETFUL, {})
    with pytest.raises(InputError, match="refuses a conversation of system: no system"):
        chat.prompt({"messages": [{"role": "system", "content": ""}], "previous": None})
