"""The project as a whole, and the console. package_game belongs here too, but the server answers it."""
