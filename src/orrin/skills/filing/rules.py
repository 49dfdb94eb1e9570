"""Writes a filing rule from the moves that the user made."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace

from orrin.base.errors import SkillError
from orrin.skills.filing.detector import ENOUGH
from orrin.skills.filing.names import pattern_of, subject_of
from orrin.skills.learning import learn
from orrin.skills.pipeline import Pipeline
from orrin.skills.types import Draft, Filing, Version

_PATIENCE = 25.0
"""Nobody is waiting, so a busy machine is given longer."""


def write_rule(
    pipeline: Pipeline, blank: Draft, filing: Filing, files: Sequence[str], decision: int
) -> Version:
    """`files` are those still in the folder. If no rule fits all the moves, the latest will do."""
    old = [name for (name,), _ in blank.examples]
    new = [os.path.basename(target) for _, target in blank.examples]
    done = pattern_of(new)
    is_telling = not any(re.fullmatch(done, name) for name in old)
    subject = subject_of(old, [target for _, target in blank.examples])
    filing = replace(
        filing, fits=f"(?i){subject}{pattern_of(old)}", done=done if is_telling else ""
    )
    others = [(os.path.basename(path),) for path in files if is_for(filing, path)]
    try:
        return learn(pipeline, replace(blank, filing=filing), others, decision, _PATIENCE)
    except SkillError:
        if len(blank.examples) <= ENOUGH:
            raise
    latest = replace(blank, examples=blank.examples[-ENOUGH:])
    return write_rule(pipeline, latest, filing, files, decision)


def is_for(filing: Filing, path: str) -> bool:
    folder, name = os.path.split(path)
    fits = folder == filing.folder and re.fullmatch(filing.fits, name)
    return bool(fits) and not re.fullmatch(filing.done, name)
