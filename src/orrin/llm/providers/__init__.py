"""One adapter for each provider's SDK. Only the gate calls them."""
