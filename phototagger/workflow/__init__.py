"""What a user does: suggest, review, export, train, evaluate."""
