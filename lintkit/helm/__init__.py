"""Releases, and what Helm does when it installs or upgrades one."""
