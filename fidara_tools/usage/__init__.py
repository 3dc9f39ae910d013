"""What each tenant spends on the model by day, and an optional budget."""
