"""The built-in selectors, one family in each file."""
