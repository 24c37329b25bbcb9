"""Every use of `unreal`, for the game thread alone. Engine objects that these modules return must not outlive a command."""
