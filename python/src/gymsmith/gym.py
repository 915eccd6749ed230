import asyncio
import atexit
import json
import os
import threading
from collections.abc import Sequence
from typing import Any

import aiohttp

from gymsmith.background import hand_over, wait
from gymsmith.outcome import GymsmithError, Json, Outcome
from gymsmith.retry import Patience
from gymsmith.server import Server

BATCH = 64
REQUESTS_AT_ONCE = 8
LOST = (aiohttp.ClientError, OSError, asyncio.TimeoutError)


class Gym:
    """A gymsmith server. It can be used from any thread or event loop of the process that made it.

    A fault is tried `retries` more times. `max_wait` is the seconds to wait for a reply, or for room on a busy server.
    """

    def __init__(self, url: str, token: str | None = None, *, retries: int = 3, max_wait: float = 600) -> None:
        if not url.startswith(("http://", "https://")):
            raise GymsmithError(f"{url!r} is no address of a server. To serve a task file, use Gym.start.")
        self.url = url.rstrip("/")
        self.token = (token or os.environ.get("GYMSMITH_TOKEN", "")).strip() or None
        self.retries = retries
        self.max_wait = max_wait
        self._server: Server | None = None
        self._process = os.getpid()
        self._requests = asyncio.Semaphore(REQUESTS_AT_ONCE)
        self._http = wait(self._open())
        atexit.register(self.close)

    @classmethod
    def start(cls, tasks: str | os.PathLike[str], *flags: str, retries: int = 3, max_wait: float = 600) -> "Gym":
        """Runs `gymsmith serve TASKS FLAGS`, which ends with this process."""
        server = Server(tasks, flags)
        gym = cls(server.url, server.token, retries=retries, max_wait=max_wait)
        gym._server = server
        return gym

    async def _open(self) -> aiohttp.ClientSession:
        return aiohttp.ClientSession(
            headers={"Authorization": f"Bearer {self.token}"} if self.token else None,
            connector=aiohttp.TCPConnector(limit=0),
            timeout=aiohttp.ClientTimeout(total=self.max_wait, sock_connect=30),
        )

    @property
    def http(self) -> aiohttp.ClientSession:
        if self._process != os.getpid() or self._http.closed:
            raise GymsmithError("this Gym is closed, or was made in another process")
        return self._http

    def patience(self) -> Patience:
        return Patience(self.retries, self.max_wait)

    def unreachable(self, cause: BaseException) -> GymsmithError:
        return GymsmithError(f"no reply from the gymsmith server at {self.url}: {str(cause) or type(cause).__name__}")

    async def score(self, lines: Sequence[Json]) -> list[Outcome]:
        """An outcome for each line of `gymsmith score`, such as `{"task": ID, "response": TEXT}`, in order."""
        return await hand_over(self._score(lines))

    async def _score(self, lines: Sequence[Json]) -> list[Outcome]:
        outcomes: dict[int, Outcome] = {}
        left = list(range(len(lines)))
        patience = self.patience()
        while True:
            batches = [[lines[index] for index in left[at : at + BATCH]] for at in range(0, len(left), BATCH)]
            rollouts = [rollout for found in await asyncio.gather(*map(self._post, batches)) for rollout in found]
            for index, rollout in zip(left, rollouts, strict=True):
                outcomes[index] = Outcome.read(rollout["task"], rollout["reward"], rollout)
            left = [index for index in left if outcomes[index].reward is None]
            if not left or not await patience.after_fault():
                return [outcomes[index] for index in range(len(lines))]

    async def _post(self, batch: list[Json]) -> list[Json]:
        async with self._requests:
            status, body = await self._send(batch)
        if status == 413 and len(batch) > 1:
            half = len(batch) // 2
            first, second = await asyncio.gather(self._post(batch[:half]), self._post(batch[half:]))
            return first + second
        if status != 200:
            raise GymsmithError(f"{self.url}/score answered {status}: {body[:500].decode(errors='replace')}")
        return list(json.loads(body))

    async def _send(self, batch: list[Json]) -> tuple[int, bytes]:
        patience = self.patience()
        while True:
            try:
                async with self.http.post(f"{self.url}/score", json=batch, allow_redirects=False) as reply:
                    body = await reply.read()
            except LOST as cause:
                if await patience.after_fault():
                    continue
                raise self.unreachable(cause) from cause
            if reply.status == 503:
                asked = reply.headers.get("Retry-After", "")
                await patience.after_busy(body[:500].decode(errors="replace"), int(asked) if asked.isdigit() else 0)
            elif reply.status < 500 or not await patience.after_fault():
                return reply.status, body

    def close(self) -> None:
        if self._process != os.getpid():
            return
        atexit.unregister(self.close)
        wait(self._http.close())
        if self._server:
            self._server.stop()

    def __enter__(self) -> "Gym":
        return self

    def __exit__(self, *_: Any) -> None:
        self.close()


_lock = threading.Lock()
_shared: dict[int, Gym] = {}


def shared() -> Gym:
    """This process's one Gym: the server at GYMSMITH_URL, or else one of its own for the file GYMSMITH_TASKS."""
    with _lock:
        if os.getpid() not in _shared:
            url, tasks = os.environ.get("GYMSMITH_URL"), os.environ.get("GYMSMITH_TASKS", "")
            if not url and not tasks:
                raise GymsmithError(
                    "set GYMSMITH_TASKS to a task file, or GYMSMITH_URL to a running server, for the trainer's workers"
                )
            _shared[os.getpid()] = Gym(url) if url else Gym.start(tasks)
        return _shared[os.getpid()]
