"""A sheet's figures against the app's, such as a budget against sales. It reads as a fill does, and writes nothing."""
