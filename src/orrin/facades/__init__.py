"""The facade's namespaces, such as `agent.goals`."""
