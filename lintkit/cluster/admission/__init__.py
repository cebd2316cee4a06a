"""The admission plugins of a default server. All but `rules` is imported only if something in sight can refuse."""
