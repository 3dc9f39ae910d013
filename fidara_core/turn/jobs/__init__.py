"""Work that outlasts its request: kept in the store, and run by whichever process holds its lease."""
