"""The model families, their files and the factor algebra that they share."""
