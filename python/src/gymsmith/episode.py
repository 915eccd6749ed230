import asyncio
import json
from typing import Any

import aiohttp

from gymsmith.background import hand_over
from gymsmith.gym import LOST, Gym
from gymsmith.outcome import GymsmithError, Json, Message, Outcome


class _Busy(Exception):
    pass


class _Fault(Exception):
    pass


class Episode:
    """One rollout of a task, in text: the prompt describes the tools, and the server reads calls from each turn.

    After a fault or a lost connection, the turns so far are played again in a new session, without the model.
    """

    def __init__(self, gym: Gym, task: str) -> None:
        self.task = task
        self.prompt: list[Message] = []
        self.outcome: Outcome | None = None
        """None until the episode has ended."""
        self._gym = gym
        self._socket: aiohttp.ClientWebSocketResponse | None = None
        self._history: list[tuple[Json, list[Message]]] = []

    async def open(self) -> list[Message]:
        """The prompt."""
        self.prompt = await hand_over(self._play({"type": "reset", "data": {"task": self.task, "tools": "text"}}))
        if self.outcome:
            self.outcome.require()
        return self.prompt

    async def step(self, text: str, *, truncated: bool = False) -> list[Message]:
        """What the environment answers to one turn. `truncated` says that the token limit cut the turn off."""
        message = {"role": "assistant", "content": text, "truncated": truncated}
        return await hand_over(self._play({"type": "step", "data": {"type": "message", "message": message}}))

    async def finish(self, ending: str = "turn-limit") -> Outcome:
        """The outcome. An episode that is still open is scored as it stands, with the limit that it met."""
        while self.outcome is None:
            await hand_over(self._play({"type": "step", "data": {"type": "finish", "ending": ending}}))
        return self.outcome

    async def close(self) -> None:
        if self._socket:
            await hand_over(self._disconnect())

    async def __aenter__(self) -> "Episode":
        await self.open()
        return self

    async def __aexit__(self, *_: Any) -> None:
        await self.close()

    async def _play(self, frame: Json) -> list[Message]:
        if self.outcome:
            raise GymsmithError(f"the episode of {self.task} has ended")
        patience = self._gym.patience()
        while True:
            try:
                return await self._try(frame)
            except _Busy as busy:
                await patience.after_busy(str(busy))
            except _Fault as fault:
                if not await patience.after_fault():
                    self.outcome = Outcome(self.task, None, "fault", str(fault))
                    return []
            except LOST as cause:
                if not await patience.after_fault():
                    raise self._gym.unreachable(cause) from cause

    async def _try(self, frame: Json) -> list[Message]:
        try:
            data = await self._exchange(self._socket or await self._resume(), frame)
        except BaseException:
            await self._disconnect()
            raise
        messages: list[Message] = data["observation"].get("messages", [])
        self._history.append((frame, json.loads(json.dumps(messages))))
        if data["done"]:
            self.outcome = Outcome.read(self.task, data["reward"], data["observation"])
            await self._disconnect()
        return messages

    async def _resume(self) -> aiohttp.ClientWebSocketResponse:
        try:
            socket = self._socket = await self._gym.http.ws_connect(f"{self._gym.url}/ws", max_msg_size=0)
        except aiohttp.WSServerHandshakeError as refusal:
            if refusal.status == 503:
                raise _Busy("it takes no more sessions") from None
            if refusal.status >= 500:
                raise
            raise GymsmithError(f"{self._gym.url}/ws answered {refusal.status}; check the address and token") from None
        for frame, seen in self._history:
            data = await self._exchange(socket, frame)
            if data["done"] or data["observation"].get("messages", []) != seen:
                raise _Fault("the session was lost, and the environment answered differently when it was played again")
        return socket

    async def _exchange(self, socket: aiohttp.ClientWebSocketResponse, frame: Json) -> Json:
        await socket.send_json(frame)
        received = await asyncio.wait_for(socket.receive(), self._gym.max_wait)
        if received.type != aiohttp.WSMsgType.TEXT:
            raise ConnectionError(f"the session was closed ({socket.close_code})")
        reply = json.loads(received.data)
        data: Json = reply["data"]
        if reply["type"] == "error":
            if data["code"] == "CAPACITY_REACHED":
                raise _Busy(data["message"])
            if data["code"] in ("EXECUTION_ERROR", "FACTORY_ERROR", "SESSION_ERROR"):
                raise _Fault(data["message"])
            raise GymsmithError(f"the gymsmith server refused a step of {self.task}: {data['message']}")
        if data["done"] and data["reward"] is None:
            raise _Fault(data["observation"].get("error"))
        return data

    async def _disconnect(self) -> None:
        socket, self._socket = self._socket, None
        if socket:
            await socket.close()
