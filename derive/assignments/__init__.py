"""From an assignment file to each student's problems, the key, and marks."""
