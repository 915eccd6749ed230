import json
import os
import secrets
import shlex
import shutil
import subprocess
import sys
import threading
from collections.abc import Sequence

from gymsmith.outcome import GymsmithError

STOP_SECONDS = 15


def _find_command() -> list[str]:
    command = shlex.split(os.environ.get("GYMSMITH_COMMAND") or "gymsmith")
    program = shutil.which(command[0])
    if program is None:
        raise GymsmithError(
            f'cannot find the program "{command[0]}". Run "npm link" in the gymsmith folder, '
            'or set GYMSMITH_COMMAND to "node FOLDER/dist/cli/main.js".'
        )
    return [program, *command[1:]]


class Server:
    """`gymsmith serve` on a free port of this machine, with a token of its own."""

    def __init__(self, tasks: str | os.PathLike[str], flags: Sequence[str]) -> None:
        self.token = secrets.token_urlsafe()
        # The system closes the pipe to its input however this process ends.
        self._process = subprocess.Popen(
            [*_find_command(), "serve", "--port", "0", "--json", "--until-eof", *flags, "--", os.fspath(tasks)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "GYMSMITH_TOKEN": self.token},
            bufsize=0,
            start_new_session=True,  # A trainer may go on after Ctrl-C, as a notebook does.
        )
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._let_go)
        try:
            self.url = self._read_url()
        except BaseException:
            self._process.kill()
            self.stop()
            raise
        threading.Thread(target=self._pass_on_output, daemon=True).start()

    def _pass_on_output(self) -> None:
        """An environment's module may print, and a full pipe would halt the server."""
        for line in self._process.stdout or ():
            sys.stderr.write(line.decode(errors="replace"))

    def _read_url(self) -> str:
        for line in self._process.stdout or ():
            if line.startswith(b'{"url"'):
                return str(json.loads(line)["url"])
        raise GymsmithError(f"gymsmith serve ended with status {self._process.wait()}; its message is above")

    def _let_go(self) -> None:
        if self._process.stdin:
            self._process.stdin.close()

    def stop(self) -> None:
        self._let_go()
        try:
            self._process.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
