"""Plays the counter with OpenEnv's own clients, and prints what they saw."""

import asyncio
import json
import re
import sys

from openenv.core.env_server.mcp_types import CallToolAction, ListToolsAction
from openenv.core.env_server.types import Action, EnvironmentMetadata, HealthResponse, SchemaResponse
from openenv.core.generic_client import GenericEnvClient
from openenv.core.mcp_client import MCPToolClient
from requests import get

url, task, token = sys.argv[1:]
headers = {"Authorization": f"Bearer {token}"}
DONE = {"type": "message", "message": {"content": "Done."}}


class Finish(Action):
    type: str = "finish"


def target(messages):
    return int(re.search(r"\d+", messages[0]["content"])[0])


async def error_of(call):
    try:
        await call
    except (RuntimeError, ConnectionError) as error:
        return str(error)


def generic():
    with GenericEnvClient(base_url=url, headers=headers).sync() as env:
        first = env.reset(task=task, episode_id="mine")
        added = env.step(
            {"type": "call_tool", "tool_name": "add", "arguments": {"n": target(first.observation["messages"])}}
        )
        last = env.step(DONE)
        return {"rewards": [first.reward, added.reward, last.reward], "done": last.done, "state": env.state()}


async def errors():
    async with GenericEnvClient(base_url=url, headers=headers) as env, GenericEnvClient(url, headers=headers) as _:
        return {
            "early": await error_of(env.step(DONE)),
            "unknown": await error_of(env.reset(task="none")),
            "full": await error_of(GenericEnvClient(url, headers=headers).reset()),
            "stranger": await error_of(GenericEnvClient(url).reset()),
            "lives": (await env.reset(split="train", index=0)).observation["task"],
        }


async def production():
    async with MCPToolClient(base_url=url, headers=headers) as env:
        first = await env.reset(task=task)
        tools = await env.list_tools()
        results = [await env.call_tool("add", n=n) for n in (target(first.metadata["messages"]) - 2, "x", 1, 1)]
        late = await error_of(env.call_tool("add"))
        last = await env.step(Finish())
        return {
            "tools": [
                [tool.name, list(tool.input_schema["properties"])] for tool in [*first.observation.tools, *tools]
            ],
            "results": results,
            "late": late,
            "reward": last.reward,
            "steps": (await env.state()).step_count,
        }


async def stepping():
    async with MCPToolClient(base_url=url, headers=headers) as env:
        await env.reset(seed=0)
        listed = await env.step(ListToolsAction())
        steps = [await env.step(CallToolAction(tool_name="add", arguments={})) for _ in range(4)]
        return {
            "tools": [tool.name for tool in listed.observation.tools],
            "result": steps[-1].observation.result,
            "rewards": [step.reward for step in steps],
            "status": steps[-1].metadata["status"],
        }


for path, model in {"health": HealthResponse, "schema": SchemaResponse, "metadata": EnvironmentMetadata}.items():
    model.model_validate(get(f"{url}/{path}", headers=headers).json())
seen = {"generic": generic(), **{play.__name__: asyncio.run(play()) for play in (production, stepping, errors)}}
print(json.dumps(seen))
