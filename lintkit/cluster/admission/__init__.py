"""The admission plugins of a default server. All but `request` is imported only if something can refuse."""
