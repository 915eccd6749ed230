"""Plays and scores a trainer's rollouts on a gymsmith server. Every reward comes from the server."""

from gymsmith.background import wait
from gymsmith.episode import Episode
from gymsmith.gym import Gym, shared
from gymsmith.outcome import GymsmithError, Outcome, UnscoredError

__all__ = ["Episode", "Gym", "GymsmithError", "Outcome", "UnscoredError", "shared", "wait"]
