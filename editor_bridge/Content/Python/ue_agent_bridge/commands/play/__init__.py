"""Running the game, and measuring it. get_logs belongs here too, but the server answers it."""
