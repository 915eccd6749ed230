"""The way to a Tinker server: which key it gets, and what happens when it fails."""

import math
import os
import re
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import Any, TypeVar

import httpx
import tinker

from .calls import InputError, StopError

Result = TypeVar("Result")

HOSTED = "https://tinker.thinkingmachines.dev/services/tinker-prod"
# The client insists on a key, and SkyRL takes any.
NO_KEY = "tml-none"
# The client reads these by itself, and sends them to whichever server it is given.
CREDENTIALS = (
    "TINKER_API_KEY",
    "TINKER_CREDENTIAL_CMD",
    "CLOUDFLARE_ACCESS_CLIENT_ID",
    "CLOUDFLARE_ACCESS_CLIENT_SECRET",
)

# In seconds. A server that takes no connection is gone, while one that is slow to answer may only be busy.
CHECK_EVERY, CHECK_TIMEOUT, GONE_AFTER, SILENT_AFTER = 2, 10, 10, 120


def settled(client: Any) -> Any:
    """Newer releases give a future of a client, where older ones give the client."""
    return client.result() if hasattr(client, "result") else client


class Server:
    def __init__(self, url: str | None, is_stored: bool) -> None:
        """A stored address came with a checkpoint, which anyone may have written."""
        named = os.environ.get("TINKER_BASE_URL")
        self.url = ((named or url if is_stored else url or named) or HOSTED).rstrip("/")
        self.is_trusted = not is_stored or bool(named) or self.url == HOSTED
        if not self.is_trusted:
            for name in CREDENTIALS:
                os.environ.pop(name, None)
        self.key = os.environ.pop("TINKER_API_KEY", "").strip()
        if self.key and not re.fullmatch(r"(tml-|eyJ)[!-~]+", self.key):
            raise InputError('TINKER_API_KEY holds no Tinker key, which is one word that begins with "tml-"')
        if not self.key and self.url == HOSTED:
            raise InputError("hosted Tinker needs a key; set TINKER_API_KEY, or name a server of your own with baseUrl")
        if fault := self._fault():
            raise StopError(f"no Tinker server answers at {self.url} ({fault}); start it, or correct its address")
        self.service = self.call(lambda: tinker.ServiceClient(base_url=self.url, api_key=self.key or NO_KEY))

    def _fault(self) -> Exception | None:
        try:
            status = httpx.get(f"{self.url}/api/v1/healthz", timeout=CHECK_TIMEOUT).status_code
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            return error
        return StopError(f"status {status}") if status >= 500 else None

    def _explain(self, error: Exception) -> Exception:
        if isinstance(error, InputError | StopError | OSError):
            return error
        if getattr(error, "status_code", None) not in (401, 403):
            cause = f"{type(error).__name__}: {error}".replace(self.key or NO_KEY, "[key]")
            return StopError(f"a request to the Tinker server at {self.url} failed: {cause[:500]}")
        if not self.is_trusted:
            return InputError(
                f"{self.url} asks for a key, and an address that was read from a checkpoint gets none; "
                "if you trust it, name it in TINKER_BASE_URL"
            )
        wish = "refuses the key in TINKER_API_KEY" if self.key else "asks for a key; set TINKER_API_KEY"
        return InputError(f"the Tinker server at {self.url} {wish}")

    def call(self, work: Callable[[], Result]) -> Result:
        """The client would retry a dead server for hours, so it works aside while the server's health is watched."""
        outcome: Future[Result] = Future()

        def run() -> None:
            try:
                outcome.set_result(work())
            except Exception as error:
                outcome.set_exception(self._explain(error))

        threading.Thread(target=run, daemon=True).start()
        failing_since = math.inf
        while not wait([outcome], CHECK_EVERY).done:
            fault = self._fault()
            failing_since = min(failing_since, time.monotonic()) if fault else math.inf
            patience = GONE_AFTER if isinstance(fault, httpx.ConnectError) else SILENT_AFTER
            if time.monotonic() - failing_since > patience:
                raise StopError(f"the Tinker server at {self.url} no longer answers ({fault})")
        return outcome.result()

    def unload(self, adapter: Any) -> None:
        """SkyRL has room for only so many adapters, and the client has no call to give one back."""
        if adapter is not None and self.url != HOSTED:
            body, headers = {"model_id": adapter.model_id}, {"X-API-Key": self.key or NO_KEY}
            with suppress(httpx.HTTPError):
                httpx.post(f"{self.url}/api/v1/unload_model", json=body, headers=headers, timeout=CHECK_TIMEOUT)
