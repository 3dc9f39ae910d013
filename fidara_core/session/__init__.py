"""What every request works with: the process's services, and the session of one verified user."""
