"""The functions that programs are made of.

The search calls them, and a skill gets a copy of those it uses, so they keep to the sandbox's
subset of Python: no callable in `re.sub`, no `isocalendar`, no `calendar`, no `next` of a
generator. None raises on odd text: a part that is missing is "" or None.
"""
