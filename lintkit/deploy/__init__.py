"""How each deployer puts a release on a cluster."""
