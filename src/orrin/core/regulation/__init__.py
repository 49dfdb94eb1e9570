"""Control signals, demands and the pace of the loop."""
