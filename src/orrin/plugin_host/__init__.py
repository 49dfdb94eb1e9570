"""Runs each installed plug-in in a process of its own. `orrin.plugins` is what they import."""

COMMANDS = {"plugins": "List the installed plug-ins."}
