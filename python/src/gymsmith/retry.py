import asyncio
import random
import time

from gymsmith.outcome import GymsmithError

FIRST_PAUSE = 0.1
LONGEST_PAUSE = 5.0


class Patience:
    """How long one piece of work is tried: `retries` times after a fault, and for `max_wait` s on a busy server."""

    def __init__(self, retries: int, max_wait: float) -> None:
        self._retries = retries
        self._max_wait = max_wait
        self._busy_since: float | None = None
        self._pause = FIRST_PAUSE

    async def _sleep(self, least: float = 0) -> None:
        await asyncio.sleep(least + self._pause * random.uniform(0.5, 1))
        self._pause = min(3 * self._pause, LONGEST_PAUSE)

    async def after_fault(self) -> bool:
        """Whether to try again."""
        if self._retries <= 0:
            return False
        self._retries -= 1
        await self._sleep()
        return True

    async def after_busy(self, cause: str, retry_after: float = 0) -> None:
        self._busy_since = self._busy_since or time.monotonic()
        if time.monotonic() + retry_after - self._busy_since >= self._max_wait:
            raise GymsmithError(f"the gymsmith server had no room within {self._max_wait:g} s: {cause}")
        await self._sleep(retry_after)
