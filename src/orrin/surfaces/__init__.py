"""The command line, the web server and the MCP server: thin, over the features' operations."""
