"""What is behind the admin's routes: checking a definition, weighing a change, and trying it out."""
