"""The views that the page's rooms read."""

from orrin.dashboard.operations.activity import Feed
from orrin.dashboard.operations.archive import Archive
from orrin.dashboard.operations.cognition import Brain, Learning
from orrin.dashboard.operations.health import Health
from orrin.dashboard.operations.preferences import Preferences
from orrin.dashboard.operations.sources import Sources

__all__ = ["Archive", "Brain", "Feed", "Health", "Learning", "Preferences", "Sources"]
