"""Between messages and token ids, through the model's own chat template."""

import re
from functools import lru_cache
from typing import TypedDict

from transformers import AutoTokenizer

from .calls import InputError

Message = dict[str, str]

# Stands for a special token that a message spells out, so that the message cannot end its turn or forge another.
MARK = "\U000f6779"
SHIELDED = re.compile(f"{MARK}(\\d+){MARK}")
SURROGATE = re.compile("[\ud800-\udfff]")


class Previous(TypedDict):
    text: str
    """The prompt of the turn before, as it was rendered."""
    reply: str
    stop: int


class Conversation(TypedDict):
    messages: list[Message]
    previous: Previous | None


class Rendered(TypedDict):
    text: str
    ids: list[int]
    continues: bool
    """`ids` are only those that follow the previous turn's."""


class Lesson(TypedDict):
    messages: list[Message]
    taught: list[int]
    """The places of the messages to learn."""


class Taught(TypedDict):
    ids: list[int]
    targets: list[int]


class Chat:
    def __init__(self, model: str, template: str | None, options: dict[str, object]) -> None:
        try:
            self.tokenizer = AutoTokenizer.from_pretrained(model)
        except (OSError, ValueError) as error:
            cause = str(error).strip().splitlines()[0]
            raise InputError(f"the model {model} could not be read, as a folder or from the hub: {cause}") from error
        self.tokenizer.chat_template = template or self.tokenizer.chat_template
        if not self.tokenizer.chat_template:
            raise InputError(f"the model {model} has no chat template; take an instruct model, or set chatTemplate")
        self.options = options
        added = self.tokenizer.added_tokens_decoder
        self.specials: dict[int, str] = {index: token.content for index, token in added.items() if token.special}
        self.spelt = [*sorted(self.specials.values(), key=len, reverse=True), MARK]
        self.spelling = re.compile("|".join(map(re.escape, self.spelt)))
        self.encode = lru_cache(maxsize=1024)(self._encode)
        self.end = self._end_of_turn()
        if self.end not in self.specials:
            raise InputError(f"the chat template of {model} ends no turn with a special token, and it has no EOS token")
        self.stops = {self.end, self.tokenizer.eos_token_id} & self.specials.keys()

    def _end_of_turn(self) -> int:
        text = self.render([{"role": "user", "content": "?"}, {"role": "assistant", "content": "@@"}], False)
        after = self.encode(text.rpartition("@@")[2])
        end: int = next((index for index in after if index in self.specials), self.tokenizer.eos_token_id)
        return end

    def shield(self, text: str) -> str:
        whole = SURROGATE.sub("\ufffd", text)
        return self.spelling.sub(lambda found: f"{MARK}{self.spelt.index(found[0])}{MARK}", whole)

    def render(self, messages: list[Message], opens_reply: bool) -> str:
        shielded = [{"role": message["role"], "content": self.shield(message["content"])} for message in messages]
        try:
            text: str = self.tokenizer.apply_chat_template(
                shielded, tokenize=False, add_generation_prompt=opens_reply, **self.options
            )
        except Exception as error:
            roles = ", ".join(message["role"] for message in messages[:6])
            raise InputError(f"the model's chat template refuses a conversation of {roles}: {error}") from error
        return text

    def _encode(self, text: str) -> tuple[int, ...]:
        ids: list[int] = []
        for place, piece in enumerate(SHIELDED.split(text)):
            is_spelt = place % 2 == 1
            literal = self.spelt[int(piece)] if is_spelt else piece
            ids += self.tokenizer.encode(literal, add_special_tokens=False, split_special_tokens=is_spelt)
        return tuple(ids)

    def prompt(self, conversation: Conversation) -> Rendered:
        text = self.render(conversation["messages"], True)
        if previous := conversation["previous"]:
            said = previous["text"] + self.shield(previous["reply"])
            # Some templates trim a reply or drop its reasoning. What was sampled is then no prefix of this turn.
            if text.startswith(said + self.specials[previous["stop"]]):
                return {"text": text, "ids": list(self.encode(text[len(said) :])[1:]), "continues": True}
        return {"text": text, "ids": list(self.encode(text)), "continues": False}

    def _as_written(self, messages: list[Message], prompt: str) -> str:
        """The last message as the template writes it after `prompt`, which may add an empty block of reasoning."""
        text = self.render(messages, False)
        written, end, _ = text[len(prompt) :].partition(self.specials[self.end])
        if text.startswith(prompt) and end:
            return written
        content = self.shield(messages[-1]["content"])
        return content.removeprefix("<think>").lstrip() if prompt.rstrip().endswith("<think>") else content

    def teach(self, lesson: Lesson) -> list[Taught]:
        """The ids that sampling these replies would have given: one sequence, or more where the prefix breaks."""
        messages, end = lesson["messages"], self.specials[self.end]
        sequences: list[Taught] = []
        said = ""
        for place in lesson["taught"]:
            text = self.render(messages[:place], True)
            if sequences and text.startswith(said + end):
                sequences[-1]["ids"] += self.encode(text[len(said) :])[1:]
            else:
                sequences.append({"ids": list(self.encode(text)), "targets": []})
            written = self._as_written(messages[: place + 1], text)
            reply, start = self.encode(written + end), len(sequences[-1]["ids"])
            sequences[-1]["ids"] += reply
            sequences[-1]["targets"] += range(start, start + len(reply))
            said = text + written
        return sequences

    def read(self, ids: list[int]) -> dict[str, object]:
        stopped = bool(ids) and ids[-1] in self.stops
        text = self.tokenizer.decode(ids[:-1] if stopped else ids, clean_up_tokenization_spaces=False)
        return {"text": text, "stopped": stopped}
