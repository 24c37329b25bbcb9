"""What stock Python cannot do, or could not take back. get_capabilities shows it, so that no agent searches in vain."""

CANNOT = [
    "Read or write a Blueprint's graphs before Unreal 5.8.",
]
