import csv
import json

import pytest
from datasets import load_dataset
from support import cli, parse

ODD_TEXTS = ['=HYPERLINK("x","y")', 'a "quote",\r\nand 答案 😀', "half a pair \ud83d"]


def load(path):
    kind = "parquet" if str(path).endswith("parquet") else "json"
    return list(load_dataset(kind, data_files=str(path), split="train"))


@pytest.fixture(scope="module")
def run(corpus, played):
    """With single answers and tool episodes, good and bad, and calls that are malformed."""
    lines = [{"task": corpus.plain, "response": text} for text in ["", *ODD_TEXTS]]
    for arguments in ['{"n": 5}', '{"n":', '{"other": [1, "a"]}']:
        turn = {
            "role": "assistant",
            "reasoning": "Hm.",
            "tool_calls": [{"function": {"name": "add", "arguments": arguments}}],
        }
        lines.append({"task": corpus.tally, "messages": [turn, {"role": "assistant", "content": "Done."}]})
    (corpus.folder / "responses.jsonl").write_text("\n".join(map(json.dumps, lines)))
    cli("score", corpus.path, corpus.folder / "responses.jsonl", "--out", corpus.folder / "odd")
    return [corpus.folder / name for name in ("reference", "random", "odd")]


@pytest.mark.parametrize("format", ["trl", "verl", "slime", "skyrl"])
def test_tasks_load_as_they_were_written(corpus, format):
    written = parse(cli("export", corpus.path, "--format", format))
    assert len(written) == len(corpus.tasks)
    assert load(corpus.export(format, "jsonl")) == load(corpus.export(format, "parquet")) == written


@pytest.mark.parametrize("tools", ["native", "text"])
@pytest.mark.parametrize("format", ["sft", "dpo"])
def test_runs_load_as_they_were_written(run, tmp_path, format, tools):
    for name in ("rows.jsonl", "rows.parquet"):
        cli("export", *run, "--format", format, "--tools", tools, "--min-reward", 0, "--out", tmp_path / name)
    written = parse((tmp_path / "rows.jsonl").read_text())
    assert len({row["env"] for row in written}) >= 3
    assert load(tmp_path / "rows.parquet") == written
    assert load(tmp_path / "rows.jsonl") == written


def test_csv_reads_back(run, tmp_path):
    for name in ("rows.csv", "rows.parquet"):
        cli("export", run[-1], "--format", "csv", "--out", tmp_path / name)
    with open(tmp_path / "rows.csv", encoding="utf-8-sig", newline="") as file:
        cells = [row["response"] for row in csv.DictReader(file)]
    assert cells[-3:] == [f"'{ODD_TEXTS[0]}", ODD_TEXTS[1], "half a pair \ufffd"]
    assert load(tmp_path / "rows.parquet")[-3]["response"] == ODD_TEXTS[0]


def test_parquet_of_several_row_groups(corpus, tmp_path):
    import pyarrow.parquet

    prompts = [[{"role": "user", "content": f"{at} " * 4_000_000}] for at in range(6)]
    tasks = [{**corpus.tasks[0], "id": str(at), "prompt": prompt} for at, prompt in enumerate(prompts)]
    (tmp_path / "long.jsonl").write_text("\n".join(map(json.dumps, tasks)))
    cli("export", tmp_path / "long.jsonl", "--format", "trl", "--out", tmp_path / "long.parquet")
    file = pyarrow.parquet.ParquetFile(tmp_path / "long.parquet")
    assert file.num_row_groups > 1
    is_same = file.read()["prompt"].to_pylist() == prompts
    assert is_same
