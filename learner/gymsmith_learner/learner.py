"""The calls that the loop can make."""

import math

from .calls import Adam, Backend, Backward, Example, Loss, Prompt, Sampling, Sequence, Settings, StopError
from .chat import Chat, Conversation, Lesson, Rendered, Taught


def open_backend(settings: Settings, stops: set[int]) -> Backend:
    if settings["backend"] == "tinker":
        from .tinker_backend import TinkerBackend

        return TinkerBackend(settings, stops)
    from .torch_backend import TorchBackend

    return TorchBackend(settings, stops)


class Learner:
    chat: Chat
    backend: Backend

    def create(self, folder: str, texts: list[str], size: dict[str, int], seed: int) -> None:
        from .tiny import create_tiny_model

        create_tiny_model(folder, texts, seed, **size)

    def embed(self, model: str, texts: list[str]) -> list[list[float]]:
        from .embedding import embed

        return embed(model, texts)

    def quantize(self, source: str, out: str, ignore: list[str]) -> list[str]:
        from .quantization import convert

        return convert(source, out, ignore)

    def arbitrate(self, source: str, out: str, text: str) -> object:
        from .quantization import check

        return check(source, out, text)

    def open(self, settings: Settings) -> dict[str, object]:
        self.chat = Chat(settings["model"], settings["chatTemplate"], settings["templateOptions"])
        self.backend = open_backend(settings, self.chat.stops)
        return {"context": self.backend.context, "summary": self.backend.summary}

    def tokenize(self, conversations: list[Conversation]) -> list[Rendered]:
        return [self.chat.prompt(conversation) for conversation in conversations]

    def teach(self, lessons: list[Lesson]) -> list[list[Taught]]:
        return [self.chat.teach(lesson) for lesson in lessons]

    def sample(self, prompts: list[Prompt], sampling: Sampling) -> list[dict[str, object]]:
        return [{**sample, **self.chat.read(sample["ids"])} for sample in self.backend.sample(prompts, sampling)]

    def begin(self) -> None:
        self.backend.begin()

    def reference(self, sequences: list[Sequence], temperature: float) -> list[list[float]]:
        return self.backend.reference_logprobs(sequences, temperature)

    def backward(self, examples: list[Example], loss: Loss) -> Backward:
        result = self.backend.forward_backward(examples, loss)
        if not math.isfinite(result["loss"]):
            raise StopError("the loss is not finite; lower the learning rate")
        return result

    def step(self, adam: Adam) -> float | None:
        return self.backend.step(adam)

    def save(self, folder: str, optimizer: bool) -> None:
        self.backend.save(folder, optimizer)
        self.chat.tokenizer.save_pretrained(folder)

    def load(self, folder: str) -> None:
        self.backend.load(folder)
