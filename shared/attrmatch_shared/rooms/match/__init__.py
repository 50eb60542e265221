"""The rounds of a match, added up."""
