"""What the user asks for: options, the config file, and the settings that follow from both."""
