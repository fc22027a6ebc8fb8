"""The layout that the LaTeX and Typst writers share, so that their pages look alike."""
