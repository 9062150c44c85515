import '@mcp-b/global';
