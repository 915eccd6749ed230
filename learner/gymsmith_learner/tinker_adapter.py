"""Brings an adapter from a Tinker server into a folder that PEFT loads."""

import json
import shutil
import tarfile
import tempfile
from pathlib import Path, PurePosixPath
from typing import IO, Any

import httpx
import tinker
from safetensors import SafetensorError, safe_open

CONFIG, WEIGHTS = "adapter_config.json", "adapter_model.safetensors"


def fetch(url: str, file: IO[bytes]) -> None:
    """The address is signed, and gets no key."""
    with httpx.stream("GET", url, follow_redirects=True, timeout=60) as response:
        for chunk in response.raise_for_status().iter_bytes():
            file.write(chunk)


def fetch_files(rest: Any, adapter: Any, name: str, folder: Path) -> None:
    urls = rest.get_external_weights_urls(adapter.save_weights_external(name).result().path).result().urls
    for path, url in urls.items():
        if (base := PurePosixPath(path).name) in (CONFIG, WEIGHTS):
            with (folder / base).open("wb") as file:
                fetch(url, file)


def fetch_archive(rest: Any, adapter: Any, name: str, folder: Path) -> None:
    # By hand, since the client cannot read the paths that SkyRL gives.
    run, _, checkpoint = adapter.save_weights_for_sampler(name).result().path.removeprefix("tinker://").partition("/")
    with tempfile.TemporaryFile(dir=folder) as packed:
        fetch(rest.get_checkpoint_archive_url(run, checkpoint).result().url, packed)
        packed.seek(0)
        with tarfile.open(fileobj=packed) as archive:
            for member in archive:
                base = PurePosixPath(member.name).name
                if base in (CONFIG, WEIGHTS) and member.isfile() and (source := archive.extractfile(member)):
                    with (folder / base).open("wb") as file:
                        shutil.copyfileobj(source, file)


def complete_config(folder: Path, model: str) -> None:
    """SkyRL names no modules, and PEFT would then load those of its defaults and drop the rest in silence."""
    config = json.loads((folder / CONFIG).read_text())
    with safe_open(folder / WEIGHTS, "numpy") as weights:
        modules = sorted({key.split(".lora_")[0].rpartition(".")[2] for key in weights.offset_keys()})
    for key, value in {"target_modules": modules, "task_type": "CAUSAL_LM", "base_model_name_or_path": model}.items():
        config[key] = config.get(key) or value
    (folder / CONFIG).write_text(json.dumps(config, indent=2))


def download_adapter(rest: Any, adapter: Any, name: str, model: str, folder: Path) -> str | None:
    """Gives the cause if it fails. That need not stop a run, whose weights are safe on the server."""
    try:
        (fetch_files if hasattr(adapter, "save_weights_external") else fetch_archive)(rest, adapter, name, folder)
        complete_config(folder, model)
    except (
        tinker.TinkerError,
        httpx.HTTPError,
        tarfile.TarError,
        SafetensorError,
        FileNotFoundError,
        ValueError,
    ) as error:
        for file in (CONFIG, WEIGHTS):
            (folder / file).unlink(missing_ok=True)
        # Not the message, which may hold a signed address.
        return type(error).__name__
    return None
