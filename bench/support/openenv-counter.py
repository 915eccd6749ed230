"""A counter on OpenEnv's own server, set up for speed: 20 steps, and a reward of 1 for a total of 20."""

import socket

import uvicorn
from openenv.core.env_server import Action, Environment, Observation, State, create_fastapi_app

STEPS = 20


class Increment(Action):
    n: int = 1


class Count(Observation):
    total: int


class Counter(Environment):
    SUPPORTS_CONCURRENT_SESSIONS = True
    total = steps = 0

    def reset(self, **_):
        self.total = self.steps = 0
        return Count(total=0)

    def step(self, action, **_):
        self.total += action.n
        self.steps += 1
        if self.steps < STEPS:
            return Count(total=self.total)
        return Count(total=self.total, done=True, reward=float(self.total == STEPS))

    # Keeps the step on the event loop, which is faster than the default of a thread.
    async def step_async(self, action, **_):
        return self.step(action)

    @property
    def state(self):
        return State(step_count=self.steps)


app = create_fastapi_app(Counter, Increment, Count, max_concurrent_envs=20_000)
listener = socket.create_server(("127.0.0.1", 0), backlog=2048)
print(f'{{"url": "http://127.0.0.1:{listener.getsockname()[1]}"}}', flush=True)
uvicorn.Server(uvicorn.Config(app, log_level="error")).run([listener])
