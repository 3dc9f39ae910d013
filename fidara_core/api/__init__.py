"""The contracts between the core and its plug-ins, sources and clients. Nothing here does any work."""
