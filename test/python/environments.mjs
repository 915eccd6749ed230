import { ensurePython, TORCH } from "../support/python.mjs";

const SHARED = [TORCH, "aiohttp==3.14.5", "datasets==5.2.0", "pytest==9.2.0"];

/** TRL, SkyRL, and the checkers. */
export const mainPython = () =>
  ensurePython("trainers", [
    ...SHARED,
    "transformers==5.16.1",
    "peft==0.18.1",
    "compressed-tensors==0.21.0",
    "tensorboard==2.22.0",
    "mypy==2.5.0",
    "ruff==0.17.8",
    "trl==1.20.0",
    "skyrl==0.4.0",
    "skyrl-gym==0.4.0",
    // SkyRL's generator imports these, which come with the extras for GPUs.
    "loguru==0.7.3",
    "orjson==3.13.0",
    "pybase64==1.5.3",
  ]);

/** verl and SkyRL share no release of Transformers. */
export const verlPython = () =>
  ensurePython("verl", [
    ...SHARED,
    "transformers==5.10.4",
    "verl==0.9.1",
    // verl imports these, which come with vLLM or SGLang.
    "cachetools==8.0.5",
    "fastapi==0.168.4",
    "uvicorn==0.58.0",
    "orjson==3.13.0",
  ]);
