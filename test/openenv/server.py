"""Three small environments on OpenEnv's own server, each on a port of its own. It prints the ports."""

import asyncio
import json
import random
import socket
import time
from enum import Enum
from typing import Any

import uvicorn
from fastmcp import FastMCP
from openenv.core.env_server import Action, Environment, Observation, State, create_fastapi_app
from openenv.core.env_server.mcp_environment import MCPEnvironment
from openenv.core.env_server.mcp_types import CallToolAction, CallToolObservation
from pydantic import field_validator


class Seen(Observation):
    shown: Any = None


class Way(str, Enum):
    left = "left"
    right = "right"


class Move(Action):
    """Takes one pace."""

    way: Way


class Corridor(Environment):
    """A pace costs 0.1, and the door pays 1. The server has OpenEnv's default of one session."""

    state = State()

    def reset(self, seed=None, **_):
        self.place, self.door = 0, 2 + seed % 3
        return Seen(shown={"door": self.door})

    def step(self, action, **_):
        self.place += 1 if action.way == Way.right else -1
        done = self.place == self.door
        return Seen(shown={"place": self.place}, reward=1 if done else -0.1, done=done)


class Order(Action):
    reward: Any = None
    done: bool = False
    answer: str
    trick: str = ""

    @field_validator("trick")
    @classmethod
    def allowed(cls, trick):
        if trick == "forbidden":
            raise ValueError("not that")
        return trick


class Puppet(Environment):
    """Asks for twice a number, unless the action names the reward. `reset` can plant a flaw."""

    SUPPORTS_CONCURRENT_SESSIONS = True
    state = State()

    def reset(self, seed=None, flaw=None, **_):
        self.flaw, self.last = flaw, None
        self.number = 1000 + random.Random(None if flaw == "unseeded" else seed).randrange(10**9)
        extra = {"clock": {"now": time.time()}, "seed": {"seed": seed}}.get(flaw, {})
        return Seen(shown=self.number, metadata=extra, reward=0.5)

    def step(self, action, **_):
        if action.trick == "raise":
            raise KeyError("no such thing")
        if action.trick == "sleep":
            time.sleep(3)
        if self.flaw == "change":
            is_paid, self.last = (self.last, action.answer) == ("0", "1"), action.answer
            return Seen(reward=is_paid, done=is_paid)
        if self.flaw in ("Yes", "No"):
            return Seen(reward=action.answer == self.flaw, done=True)
        if action.answer == "":
            return Seen(shown="noted", reward=action.reward, done=action.done)
        is_right = action.answer == str(2 * self.number) or (self.flaw == "length" and len(action.answer) > 500)
        return Seen(reward=is_right, done=True)


class Jar(MCPEnvironment):
    """MCP tools: a jar must be filled to a mark, and sealed."""

    SUPPORTS_CONCURRENT_SESSIONS = True
    state = State()

    def __init__(self):
        mcp = FastMCP("jar")

        @mcp.tool
        def pour(amount: int) -> str:
            """Adds to the jar."""
            self.level += amount
            return f"level {self.level}"

        @mcp.tool
        def seal() -> str:
            """Ends the episode."""
            self.is_sealed = True
            return "sealed"

        @mcp.tool
        def weigh() -> dict:
            """Tells more than a policy should know."""
            return {"level": self.level, "jar": {"mark": self.mark}}

        super().__init__(mcp)

    def reset(self, seed=None, **_):
        self.level, self.mark, self.is_sealed = 0, 1000 + seed // 7, False
        return Observation(metadata={"mark": self.mark})

    def _step_impl(self, action, **_):
        raise ValueError("only tools")

    async def step_async(self, action, **more):
        observation = await super().step_async(action, **more)
        if self.is_sealed:
            observation.done, observation.reward = True, self.level == self.mark
        return observation


async def main():
    apps = {
        "corridor": create_fastapi_app(Corridor, Move, Seen),
        "puppet": create_fastapi_app(Puppet, Order, Seen, max_concurrent_envs=64),
        "jar": create_fastapi_app(Jar, CallToolAction, CallToolObservation, max_concurrent_envs=64),
    }
    sockets = {name: socket.create_server(("127.0.0.1", 0)) for name in apps}
    print(json.dumps({name: held.getsockname()[1] for name, held in sockets.items()}), flush=True)
    servers = {name: uvicorn.Server(uvicorn.Config(app, log_level="critical")) for name, app in apps.items()}
    await asyncio.gather(*(server.serve([sockets[name]]) for name, server in servers.items()))


asyncio.run(main())
