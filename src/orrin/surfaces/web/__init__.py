"""The backend: the HTTP API, the thought stream and the page."""
