"""Takes a forgotten text out of the manifest and the skills' files."""

from dataclasses import replace

from orrin.base.text.forgotten import BLANK, Forgotten
from orrin.skills import lifecycle
from orrin.skills.examples import hidden_parts, texts_of
from orrin.skills.pipeline import Pipeline
from orrin.skills.types import SkillState, Version

_REASON = "it quoted something that you had forgotten"


def forget(pipeline: Pipeline, forgotten: Forgotten) -> None:
    """An example that quotes it is dropped. Source that does is erased, and no longer runs."""
    manifest = pipeline.manifest
    for skill in manifest.all():
        for version in manifest.versions(skill.name):
            if (kept := _without(version, forgotten)) == version:
                continue
            if version.number != skill.version:
                manifest.record(kept)
            else:
                skill = replace(skill, description=kept.description)
                if not kept.source:
                    skill = lifecycle.moved_to(SkillState.RETIRED, skill, _REASON, skill.since)
                manifest.save(skill, kept)
            if not kept.source:
                pipeline.writer.delete(version.file)


def _without(version: Version, forgotten: Forgotten) -> Version:
    def is_clean(*texts: str) -> bool:
        return all(forgotten.unquote(text) == text for text in texts)

    taught = " ".join(text for each in version.examples for text in texts_of(each)).casefold()
    code = "\n".join([version.source, *(version.gauge.words if version.gauge else ())])
    quotations = hidden_parts(code, forgotten.unquote(code), BLANK)
    # A lone word, such as "text", is in the source by chance unless the examples put it there.
    if any(not each.isalpha() or each.casefold() in taught for each in quotations):
        version = replace(version, source="", gauge=None, filing=None)
    return replace(
        version,
        description=forgotten.unquote(version.description),
        columns=tuple(map(forgotten.unquote, version.columns)),
        examples=tuple(each for each in version.examples if is_clean(*texts_of(each))),
        questions=tuple(q for q in version.questions if is_clean(*q.inputs, *q.outputs)),
    )
