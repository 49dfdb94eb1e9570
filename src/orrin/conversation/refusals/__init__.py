"""The kinds of request that Orrin cannot meet, and what it says of each."""
