"""The actors of the open level."""
