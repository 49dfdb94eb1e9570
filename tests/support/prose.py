"""Made-up text with enough order in it for a small model to learn in seconds."""

from random import Random

_PARTS = (
    ("The gardener", "My neighbour", "Our librarian", "The electrician", "Her grandmother"),
    ("carried", "repaired", "borrowed", "photographed", "measured", "delivered"),
    ("the wheelbarrow", "a telescope", "the harmonica", "some lanterns", "an umbrella"),
    ("before breakfast", "during the thunderstorm", "on Wednesday", "after the festival"),
    ("near the lighthouse", "behind the greenhouse", "under the viaduct", "in the orchard"),
)


def prose(lines, seed=0):
    random = Random(seed)
    return "".join(" ".join(map(random.choice, _PARTS)) + ".\n" for _ in range(lines))


def gibberish(words, seed=0):
    random = Random(seed)
    return " ".join("".join(random.choices("qxzjkvwy", k=6)) for _ in range(words))
