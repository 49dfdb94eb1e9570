"""The MCP server: a surface over the facade."""
