"""One plain sentence for a decision. It is read from the stored record, and quotes none of it."""

from orrin.values.decisions import Decision, Rated, Score
from orrin.values.functions import HOLD, NOTIFY
from orrin.values.percepts import IMPORTANT, Urge

_THINGS = {"log.error": "error", "series.unusual": "reading", "series.many": "reading"}

_WON_ON = {
    "learned value": "it has gone better in cases like this",
    "exploration": "it had been tried less in cases like this",
    "workspace": "the matter in hand called for it",
    "deliberation": "what Orrin found on a closer look favoured it",
    "signals": "it better suited the surprise or strain of the moment",
    "demands": "it met a need that had built up",
    "confidence": "it was surer of its reply",
    "cost": "it costs less",
    "damping": "the other is heavy work, which waits for a closer look",
    "rut": "the other had kept running to no effect",
    "devaluation": "the other had just been used a lot for this source",
    "chance": "selection is set to random",
}


def reason_for(decision: Decision) -> str:
    chosen, *rivals = decision.scores
    if chosen.function == HOLD:
        return f"Held back because {_why_held(decision)}."
    if chosen.function == NOTIFY:
        return f"Told you because {_why_told(decision)}."
    if not rivals and (goal := next((each.goal for each in decision.percepts), None)):
        return f"Reported because goal {goal} had come due, or had found something."
    name = _named(chosen)
    if not rivals and decision.winner and decision.winner.kind == "message":
        return f"Chose {name} because a message was waiting, and that is how it was understood."
    if not rivals:
        return f"Chose {name} because nothing else applied."
    return f"Chose {name} over {_named(rivals[0])} because {_WON_ON[_lead(chosen, rivals[0])]}."


def _why_held(decision: Decision) -> str:
    telling = decision.score_of(NOTIFY)
    if telling is None:  # whatever can be held can be told, unless it is muted
        return "you had muted it"
    if decision.rated and not decision.rated.useful:
        return _rating(decision, decision.rated)
    match _lead(decision.scores[0], telling):
        case "workspace" if any(each.intensity >= IMPORTANT for each in decision.percepts):
            return "it was more of something that had just come up"
        case "workspace":
            return "it was not grave enough to interrupt you"
        case "devaluation" | "rut":
            return "this source had just brought a run of notices"
        case term:
            return _WON_ON[term]


def _why_told(decision: Decision) -> str:
    holding = decision.score_of(HOLD)
    if holding is None:
        is_end = any(each.kind == "incident.over" for each in decision.percepts)
        return "an incident that you knew of has ended" if is_end else "such news is always told"
    if decision.rated and decision.rated.useful:
        return _rating(decision, decision.rated)
    findings = decision.conclusion.findings if decision.conclusion else ()
    if any(each.incident for each in decision.percepts):
        return "it was news of an open incident"
    if any(each.intensity >= IMPORTANT for each in decision.percepts):
        return "it was out of the ordinary, and grave enough to interrupt you"
    if any(each.favours is Urge.INTERRUPT for each in findings):
        return _WON_ON["deliberation"]
    return _WON_ON[_lead(decision.scores[0], holding)]


def _rating(decision: Decision, rated: Rated) -> str:
    then = rated.time.astimezone(decision.time.tzinfo)
    day = f"{then.day} {then:%B}" + f" {then.year}" * (then.year != decision.time.year)
    thing = _THINGS.get(rated.kind, "event")
    which = "the same" if rated.is_same else "a similar"
    return f"you rated {which} {thing} from {day} {'useful' if rated.useful else 'not useful'}"


def _lead(chosen: Score, rival: Score) -> str:
    """The term on which it is furthest ahead."""
    return max(chosen.terms, key=lambda term: chosen.terms[term] - rival.terms.get(term, 0.0))


def _named(score: Score) -> str:
    return f"“{score.function.replace('_', ' ')}”"
