"""An episode as token ids. Sampled ids are kept as they are, and are never decoded and encoded again."""

from collections.abc import Mapping, Sequence
from typing import Any

from gymsmith.episode import Episode
from gymsmith.outcome import GymsmithError, Message

_TURN = "gymsmith-turn-7d1f"


class Chat:
    """A Hugging Face tokenizer, and the arguments for its chat template."""

    def __init__(self, tokenizer: Any, template_arguments: Mapping[str, Any] | None = None) -> None:
        self._tokenizer = tokenizer
        self._arguments = dict(template_arguments or {})

    def _render(self, messages: Sequence[Message]) -> str:
        return str(
            self._tokenizer.apply_chat_template(messages, tokenize=False, add_generation_prompt=True, **self._arguments)
        )

    def _encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False))

    def prompt_ids(self, messages: Sequence[Message]) -> list[int]:
        return self._encode(self._render(messages))

    def ids_between(self, last_id: int, messages: Sequence[Message]) -> list[int]:
        """From a turn that ended with `last_id`, over the environment's `messages`, to the start of the next turn."""
        # A stand-in turn, since some templates rewrite the real ones once they lie in the past.
        text = self._render([{"role": "user", "content": "."}, {"role": "assistant", "content": _TURN}, *messages])
        ids = self._encode(text[text.index(_TURN) + len(_TURN) :])
        # The model has written the end of its turn itself, which a template may put after a space.
        return ids[ids.index(last_id) + 1 :] if last_id in ids[:2] else ids

    def text_of(self, ids: Sequence[int], *, keep_special: bool = False) -> str:
        return str(self._tokenizer.decode(list(ids), skip_special_tokens=not keep_special))

    def is_cut_off(self, ids: Sequence[int]) -> bool:
        """A whole turn ends with a special token. Which one differs from model to model, and some have several."""
        last = list(ids[-1:])
        return last != [self._tokenizer.eos_token_id] and self.text_of(last) == self.text_of(last, keep_special=True)


class Trajectory:
    """What follows the prompt, within `limit` tokens. `mask` is 1 for the model's tokens and 0 for the others."""

    def __init__(self, episode: Episode, chat: Chat, limit: int) -> None:
        self.episode = episode
        self.ids: list[int] = []
        self.mask: list[int] = []
        self.logprobs: list[float] | None = []
        """None where the engine gives none."""
        self.turns = 0
        self._chat = chat
        self._limit = limit

    @property
    def room(self) -> int:
        return self._limit - len(self.ids)

    async def add_turn(
        self, ids: Sequence[int], logprobs: Sequence[float] | None = None, *, truncated: bool | None = None
    ) -> list[int]:
        """Plays one sampled turn, and gives the ids that were added after it: none if the episode has ended."""
        if logprobs is not None and len(logprobs) != len(ids):
            raise GymsmithError(f"the engine gave {len(ids)} tokens with {len(logprobs)} log-probabilities")
        truncated = len(ids) > self.room or (self._chat.is_cut_off(ids) if truncated is None else truncated)
        ids = ids[: self.room]
        self._append(ids, 1, None if logprobs is None else logprobs[: len(ids)])
        self.turns += 1
        messages = await self.episode.step(self._chat.text_of(ids), truncated=truncated)
        if self.episode.outcome:
            return []
        between = self._chat.ids_between(ids[-1], messages)
        if len(between) >= self.room:
            await self.episode.finish("context-limit")
            return []
        self._append(between, 0, [0.0] * len(between))
        return between

    def _append(self, ids: Sequence[int], mask: int, logprobs: Sequence[float] | None) -> None:
        self.ids += ids
        self.mask += [mask] * len(ids)
        self.logprobs = None if self.logprobs is None or logprobs is None else [*self.logprobs, *logprobs]
