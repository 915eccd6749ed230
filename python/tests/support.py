import json
import os
import shlex
import subprocess
from pathlib import Path

EXAMPLES = Path(__file__).parents[1] / "examples"
END = "<|im_end|>"
CHATML = (
    "{% for message in messages %}<|im_start|>{{ message.role }}\n{{ message.content }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)


def cli(*args, cwd=None):
    command = [*shlex.split(os.environ["GYMSMITH_COMMAND"]), *map(str, args)]
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


def parse(text):
    return [json.loads(line) for line in text.split("\n") if line]


def call(name, **arguments):
    return f"<tool_call>{json.dumps({'name': name, 'arguments': arguments})}</tool_call>"


def save_tiny_model(folder, texts, whole_tokens=()):
    """A Llama with random weights, and a byte-level tokenizer that is trained on `texts`."""
    from tokenizers import ByteLevelBPETokenizer
    from transformers import AutoTokenizer, LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast, set_seed

    pieces = ByteLevelBPETokenizer()
    pieces.train_from_iterator(texts, 1500, show_progress=False, special_tokens=["<|pad|>", "<|im_start|>", END])
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=pieces._tokenizer, eos_token=END, pad_token="<|pad|>")
    tokenizer.add_tokens(list(whole_tokens))
    tokenizer.chat_template = CHATML
    tokenizer.save_pretrained(folder)
    set_seed(0)
    sizes = dict(hidden_size=16, intermediate_size=32, num_hidden_layers=1, num_attention_heads=1)
    ids = dict(eos_token_id=tokenizer.eos_token_id, pad_token_id=tokenizer.pad_token_id, bos_token_id=None)
    config = LlamaConfig(vocab_size=len(tokenizer), max_position_embeddings=32768, **sizes, **ids)
    LlamaForCausalLM(config).save_pretrained(folder)
    return AutoTokenizer.from_pretrained(folder)


class Script:
    """Stands in for a GPU engine. It says `turns` in order, within the tokens that it is allowed."""

    def __init__(self, tokenizer, turns):
        self.tokenizer = tokenizer
        self.turns = turns
        self.contexts = []

    def sample(self, context, most):
        """The ids, and whether they were cut off."""
        ids = self.tokenizer.encode(self.turns[len(self.contexts)] + END, add_special_tokens=False)
        self.contexts.append(list(context))
        return ids[:most], len(ids) > most

    def check(self, played, prompt_ids, ids, mask):
        """The trainer got the transcript of `run`, exactly as the engine saw it, and learns from the turns alone."""
        decode = self.tokenizer.decode
        assert decode(prompt_ids + ids) + "\n" == self.tokenizer.apply_chat_template(played["messages"], tokenize=False)
        assert all(context == (prompt_ids + ids)[: len(context)] for context in self.contexts)
        assert decode([one for one, kept in zip(ids, mask, strict=True) if kept]) == END.join([*self.turns, ""])
