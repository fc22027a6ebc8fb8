"""What `import derive` offers. The command line calls this and nothing below it."""
