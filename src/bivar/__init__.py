"""bivar."""
