"""A room as a log of facts: `decide` makes them, and `apply` folds them."""
