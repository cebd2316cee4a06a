"""The checks that need a chart, most of them to render it again under other conditions."""
