"""A room as a log of facts: `decide` makes them, `apply` folds them, `views` tells of them."""
