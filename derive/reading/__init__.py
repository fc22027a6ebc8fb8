"""Files as people save them, with the line that each value came from."""
