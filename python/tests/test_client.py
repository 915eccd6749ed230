import asyncio
import os
import subprocess
import sys
import time
import urllib.error
import urllib.request

import pytest
from support import call

from gymsmith import Episode, Gym, GymsmithError, Outcome, UnscoredError, wait


@pytest.fixture(scope="module")
def gym(corpus):
    with Gym.start(corpus.path, "--max-queue", "20", "--max-sessions", "2", "--idle", "2", retries=1) as started:
        yield started


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_up(url):
    try:
        return bool(urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{url}/health"))
    except urllib.error.HTTPError:
        return True
    except OSError:
        return False


def drop(episode):
    """Cuts the connection under an episode, as a network would."""

    async def abort():
        episode._socket._conn.transport.abort()

    wait(abort())


def test_scores_keep_their_order_past_the_limits_of_the_server(gym, corpus):
    lines = [{"task": corpus.history, "response": corpus.right if at % 3 == 0 else "no"} for at in range(150)]
    assert [outcome.reward for outcome in wait(gym.score(lines))] == [float(at % 3 == 0) for at in range(150)]


def test_a_token_may_end_in_a_newline(gym, corpus):
    with Gym(gym.url, f"{gym.token}\n") as other:
        assert wait(other.score([{"task": corpus.history, "response": corpus.right}]))[0].reward == 1


def test_a_fault_is_tried_again_and_never_becomes_a_zero(gym, corpus, fault):
    def score(response):
        return wait(gym.score([{"task": corpus.plain, "response": text} for text in ("", response)]))

    assert [outcome.reward for outcome in score(fault("once"))] == [0, 1]
    zero, unscored = score(fault("always"))
    assert (zero.require(), unscored.reward) == (0, None)
    with pytest.raises(UnscoredError, match="out of order"):
        unscored.require()


@pytest.mark.parametrize(("how_often", "reward"), [("once", 0.3), ("always", None)])
def test_an_unscored_episode_is_played_again(gym, corpus, fault, how_often, reward):
    async def play():
        async with Episode(gym, corpus.tally) as episode:
            await episode.step(call("add", n=3))
            await episode.step(fault(how_often))
        return episode.outcome

    assert asyncio.run(play()).reward == reward


def test_a_lost_session_goes_on_where_it_was(gym, corpus):
    episode = Episode(gym, corpus.tally)
    wait(episode.open())
    wait(episode.step(call("add", n=3)))
    drop(episode)
    assert wait(episode.step(call("add", n=4))) == [{"role": "user", "content": "<tool_response>\n7\n</tool_response>"}]
    time.sleep(4)  # Past --idle, as a slow model would be.
    assert wait(episode.finish()) == Outcome(corpus.tally, 0.7, "turn-limit")


def test_a_lost_session_that_answers_differently_is_unscored(gym, corpus):
    episode = Episode(gym, corpus.tally)
    wait(episode.open())
    wait(episode.step(call("add", n=0)))
    drop(episode)
    with pytest.raises(UnscoredError, match="answered differently"):
        wait(episode.finish()).require()


def test_episodes_wait_for_room(gym, corpus):
    async def play(n):
        async with Episode(gym, corpus.tally) as episode:
            await episode.step(call("add", n=n))
            return (await episode.finish()).reward

    async def play_all():
        return await asyncio.gather(*map(play, range(1, 7)))

    assert asyncio.run(play_all()) == [n / 10 for n in range(1, 7)]


def test_a_module_that_prints_does_not_halt_the_server(gym, corpus):
    assert [one.reward for one in wait(gym.score([{"task": corpus.plain, "response": "loud"}] * 3))] == [1, 1, 1]


def test_bad_use_is_named(gym, corpus, tmp_path, monkeypatch):
    with pytest.raises(GymsmithError, match="unknown task"):
        wait(gym.score([{"task": "other", "response": ""}]))
    with pytest.raises(GymsmithError, match="unknown task"):
        wait(Episode(gym, "other").open())
    with Gym(gym.url, "wrong") as stranger:
        with pytest.raises(GymsmithError, match="401"):
            wait(stranger.score([{"task": corpus.plain, "response": ""}]))
        with pytest.raises(GymsmithError, match="401"):
            wait(Episode(stranger, corpus.plain).open())
    with pytest.raises(GymsmithError, match="ended with status 2"):
        Gym.start(tmp_path / "missing.jsonl")
    monkeypatch.setenv("GYMSMITH_COMMAND", str(tmp_path / "nothing"))
    with pytest.raises(GymsmithError, match="cannot find the program"):
        Gym.start(corpus.path)


def test_a_server_that_has_gone_is_an_error(corpus):
    with Gym.start(corpus.path) as first:
        second = Gym(first.url, first.token, retries=1)
        episode = Episode(second, corpus.tally)
        wait(episode.open())
    with second:
        with pytest.raises(GymsmithError, match="no reply"):
            wait(second.score([{"task": corpus.plain, "response": ""}]))
        with pytest.raises(GymsmithError, match="no reply"):
            wait(episode.finish())


TRAINER = """
import os, sys, gymsmith
gym = gymsmith.shared()
gymsmith.wait(gymsmith.Episode(gym, sys.argv[1]).open())
if os.fork():
    print(gym.url, flush=True)
sys.stdin.read()
"""


def test_the_server_dies_with_a_killed_trainer_whose_fork_lives_on(corpus):
    command = [sys.executable, "-c", TRAINER, corpus.tally]
    env = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    with subprocess.Popen(command, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as trainer:
        url = trainer.stdout.readline().strip()
        assert is_up(url)
        trainer.kill()
        wait_until(lambda: not is_up(url))
