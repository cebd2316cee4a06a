"""Under which conditions a template takes each branch and uses each value. It chooses what `explore` renders."""
