import json
import os
from pathlib import Path

import pytest
from support import cli, parse, save_tiny_model


class Corpus:
    """Real tasks of each shape, and two of each environment in tally.mjs."""

    def __init__(self, folder):
        self.folder = folder
        self.path = folder / "tasks.jsonl"
        real = cli("generate", "history/warehouse,mechanism/stopping,mechanism/search", "--count", 3, "--jobs", 1)
        own = cli("generate", Path(__file__).with_name("tally.mjs"), "--count", 4, "--jobs", 1)
        (folder / "real.jsonl").write_text(real)
        self.tasks = parse(real + own)
        self.tasks[5]["secret"]["goal"] = 20
        self.path.write_text("".join(f"{json.dumps(task)}\n" for task in self.tasks))
        self.history, self.stopping, self.search, self.tally, self.plain, self.tally_20, _ = (
            task["id"] for task in self.tasks
        )
        self.right = f"Answer: {self.tasks[0]['secret']['answer']}"

    def export(self, format, ending):
        out = self.folder / f"{format}.{ending}"
        cli("export", self.path, "--format", format, "--out", out)
        return str(out)


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    corpus = Corpus(tmp_path_factory.mktemp("corpus"))
    os.environ["GYMSMITH_TASKS"] = str(corpus.path)
    return corpus


@pytest.fixture(scope="session")
def played(corpus):
    """Rollouts that `run` played and scored, in text, each with the policy's `turns`."""
    runs = [corpus.folder / policy for policy in ("reference", "random")]
    for run in runs:
        cli("run", corpus.folder / "real.jsonl", "--policy", run.name, "--samples", 1, "--out", run)
    rows = parse(cli("export", *runs, "--format", "sft", "--tools", "text", "--min-reward", 0))
    assert len(rows) == 6
    assert len({row["reward"] for row in rows}) > 1
    in_prompt = {task["id"]: sum(one["role"] == "assistant" for one in task["prompt"]) for task in corpus.tasks}
    for row in rows:
        row["turns"] = [one["content"] for one in row["messages"] if one["role"] == "assistant"][
            in_prompt[row["task"]] :
        ]
    return rows


@pytest.fixture(scope="session")
def tokenizer(corpus):
    return save_tiny_model(corpus.folder / "model", [json.dumps(task) for task in corpus.tasks])


@pytest.fixture
def fault(tmp_path):
    """Gives a reply that the server cannot score, "once" or "always"."""

    def reply(how_often):
        (tmp_path / "fault").write_text(how_often)
        return f"fault {tmp_path / 'fault'}"

    return reply
