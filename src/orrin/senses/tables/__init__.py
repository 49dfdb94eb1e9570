"""Tables of numbers over time, as people really save them."""
