"""Work on a file with no model: code reads the headers and the request, and asks for all that they leave open."""
