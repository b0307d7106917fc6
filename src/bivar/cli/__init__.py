"""The command: arguments in, documents out."""
