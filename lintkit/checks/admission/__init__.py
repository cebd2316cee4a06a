"""Replays the requests of a release through admission. `checks/not_admitted.py` decides whether that is needed."""
