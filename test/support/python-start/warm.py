"""A learner spends seconds on importing PyTorch. Here that is done once, and each learner is a fork of this process."""

import gc
import importlib
import json
import os
import runpy
import select
import socket
import sys

LIBRARIES = ("transformers.models.llama.modeling_llama", "transformers.models.auto.tokenization_auto", "peft")


def hand_over(address):
    """Gives this process's pipes and settings to a fork, and ends with it. A learner ends when its stdin closes."""
    with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as fork:
        fork.connect(address)
        socket.send_fds(fork, [json.dumps([os.getcwd(), dict(os.environ), sys.path]).encode()], [0, 1, 2])
        fork.recv(1)
    os._exit(1)


def become_learner(caller):
    settings, pipes, _, _ = socket.recv_fds(caller, 2**20, 3)
    folder, variables, sys.path[:] = json.loads(settings)
    for place, pipe in enumerate(pipes):
        os.dup2(pipe, place)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(variables)
    runpy.run_module("gymsmith_learner", run_name="__main__")


def serve(address):
    """Until stdin closes."""
    listener = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    listener.bind(address)
    listener.listen()
    for name in LIBRARIES:
        importlib.import_module(name)
    gc.freeze()
    print("ready", flush=True)
    forks = []
    while 0 not in select.select([listener, 0], [], [])[0]:
        with listener.accept()[0] as caller:
            forks.append(os.fork())
            if forks[-1] == 0:
                become_learner(caller)
    for fork in forks:
        os.waitpid(fork, 0)


if __name__ == "__main__":
    serve(sys.argv[1])
