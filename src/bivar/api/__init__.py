"""What a user calls, and what the command and the web app get their results from."""
