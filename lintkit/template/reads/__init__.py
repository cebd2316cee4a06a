"""Which values a chart's templates may read, found by following them through variables, helpers and `tpl`.

Where the analysis loses track of a value, all of it counts as read. It chooses what to render; it gives no verdict.
"""
