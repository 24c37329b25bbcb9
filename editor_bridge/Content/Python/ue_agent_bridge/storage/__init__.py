"""Files that the bridge keeps under Saved/UEAgent. Nothing here touches the engine."""
