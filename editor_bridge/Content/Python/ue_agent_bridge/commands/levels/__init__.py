"""Levels: their files, their environment, World Partition, builds and checks."""
