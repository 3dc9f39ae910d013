"""What a message asks to be sent or alerted of."""
