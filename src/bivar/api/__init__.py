"""What a user calls. The command and the web app compute only through this."""
