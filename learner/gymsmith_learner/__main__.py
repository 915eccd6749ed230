"""Answers one JSON line on stdin with one on stdout, until stdin closes."""

import gc
import json
import os
import queue
import signal
import sys
import threading
import traceback

from .calls import InputError, StopError


def listen(requests: "queue.SimpleQueue[bytes]") -> None:
    for line in sys.stdin.buffer:
        requests.put(line)
    # However the parent ended, and in the middle of whatever work.
    os._exit(0)


def describe(error: Exception) -> dict[str, object]:
    if isinstance(error, InputError | StopError):
        return {"error": str(error), "isInput": isinstance(error, InputError)}
    traceback.print_exc()
    return {"error": f"{type(error).__name__}: {error}", "isInput": False}


def main() -> None:
    # Libraries print, and must not break the replies.
    replies = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(2, 1)
    # Ctrl-C reaches the whole process group, and it is the parent that winds the work down.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=listen, args=(requests,), daemon=True).start()

    # The first call imports the libraries, which takes a third longer if their objects are searched for garbage.
    gc.disable()
    from .learner import Learner

    learner = Learner()
    while True:
        request = json.loads(requests.get())
        try:
            reply = json.dumps({"result": getattr(learner, request["call"])(*request["args"])}, allow_nan=False)
        except Exception as error:
            reply = json.dumps(describe(error))
        print(reply, file=replies, flush=True)
        gc.enable()


main()
