"""From a table file as people really save it, to a data set."""
