"""`fidara draft`: a first overlay, guessed from the catalogue and a sample of one user's rows."""
