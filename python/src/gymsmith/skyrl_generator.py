"""SkyRL's generator, with the two things added that its environments cannot see: cut-off turns and a full context."""

from typing import Any

from skyrl.train.generators.skyrl_gym_generator import SkyRLGymGenerator

from gymsmith.outcome import Json
from gymsmith.skyrl import LATE_REWARDS, CutOff


class _MarkingEngine:
    def __init__(self, engine: Any) -> None:
        self._engine = engine

    def __getattr__(self, name: str) -> Any:
        return getattr(self._engine, name)

    async def generate(self, *args: Any, **kwargs: Any) -> Json:
        output = await self._engine.generate(*args, **kwargs)
        turns = zip(output["responses"], output["stop_reasons"], strict=True)
        return {**output, "responses": [CutOff(text) if reason == "length" else text for text, reason in turns]}


class Generator(SkyRLGymGenerator):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.inference_engine_client: Any = _MarkingEngine(self.inference_engine_client)

    def _setup_env_extras(self, _env_class: str, extras: Json, *_: Any) -> Json:
        # A copy, since the samples of a prompt share its row.
        return {**extras, LATE_REWARDS: []}

    def _post_process_agent_loop_output(self, output: Any, extras: Json, *_: Any) -> Any:
        for reward in extras[LATE_REWARDS]:
            last = output.step_outputs[-1] if hasattr(output, "step_outputs") else output
            if isinstance(last.reward, list):
                last.reward[max(at for at, is_sampled in enumerate(last.loss_mask) if is_sampled)] += reward
            else:
                last.reward += reward
        return output
