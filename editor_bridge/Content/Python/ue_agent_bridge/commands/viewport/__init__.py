"""What the editor shows: the camera, pictures and the workspace. None of it is part of the level or of its history."""
