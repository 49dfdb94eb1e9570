"""The wiring of a whole Orrin. Importing this imports every feature."""

from orrin.runtime.engine import schema_of, wiring_of
from orrin.runtime.features import FEATURES

WIRING = wiring_of(FEATURES)
SCHEMA = schema_of(WIRING)
