"""`lintkit snapshot`: the only part of lintkit that talks to a cluster."""
